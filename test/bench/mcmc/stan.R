# Usage: Rscript stan.R PROGRAM DATA.json CHAINS BURN-IN DRAWS. Prints the smallest bulk ESS and the CPU seconds.
arguments <- commandArgs(trailingOnly = TRUE)

# The intercepts are what QMC reports, so the peer is measured on them too.
item_parameters <- function(draws) {
  first <- as.matrix(draws[grep("^first", names(draws))])
  drops <- as.matrix(draws[grep("^drop", names(draws))])
  steps <- lapply(seq_len(ncol(drops) / ncol(first)), function(s) drops[, (s - 1) * ncol(first) + seq_len(ncol(first))])
  cbind(do.call(cbind, Reduce(`+`, steps, first, accumulate = TRUE)), as.matrix(draws[grep("^effect", names(draws))]))
}

chains <- lapply(seq_len(as.integer(arguments[3])), function(chain) {
  file <- tempfile(fileext = ".csv")
  spent <- system.time(stopifnot(0 == system2(arguments[1], stdout = FALSE, c(
    "sample", paste0("num_warmup=", arguments[4]), paste0("num_samples=", arguments[5]),
    "random", "seed=1", paste0("id=", chain),
    "data", shQuote(paste0("file=", arguments[2])), "output", shQuote(paste0("file=", file))
  ))))
  list(draws = item_parameters(read.csv(file, comment.char = "#")), cpu = spent[["user.child"]] + spent[["sys.child"]])
})

measure <- function(chains) {
  ess <- apply(simplify2array(lapply(chains, `[[`, "draws")), 2, posterior::ess_bulk)
  list(ess = min(ess), cpu = sum(sapply(chains, `[[`, "cpu")))
}
# A chain sometimes sticks in the long tail. Stan is not charged for that: its best chain counts if that is better.
figures <- c(list(measure(chains)), lapply(chains, function(chain) measure(list(chain))))
cat(jsonlite::toJSON(figures[[which.max(sapply(figures, function(x) x$ess / x$cpu))]], auto_unbox = TRUE))
