# Usage: Rscript jags.R MODEL REQUEST.json. Prints the smallest bulk ESS and the CPU seconds, compilation of the graph apart.
suppressMessages(library(rjags))
arguments <- commandArgs(trailingOnly = TRUE)
request <- jsonlite::fromJSON(arguments[2])
seeds <- lapply(seq_len(request$chains), function(chain) list(.RNG.name = "base::Mersenne-Twister", .RNG.seed = chain))
model <- jags.model(arguments[1], request$data, seeds, n.chains = request$chains, n.adapt = 0, quiet = TRUE)
spent <- system.time({
  adapt(model, request$burnIn, end.adaptation = TRUE, progress.bar = "none")
  draws <- coda.samples(model, c("delta", "variance"), request$draws, progress.bar = "none")
})
ess <- posterior::summarise_draws(posterior::as_draws(draws), "ess_bulk")$ess_bulk
cat(jsonlite::toJSON(list(ess = min(ess), cpu = spent[["user.self"]] + spent[["sys.self"]]), auto_unbox = TRUE))
