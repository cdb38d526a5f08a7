# Usage: Rscript din.R DATA.json. Fits DINA to each class by CDM. Prints its deviance and its profiles under two rules.
suppressMessages(library(CDM))
data <- jsonlite::fromJSON(commandArgs(trailingOnly = TRUE)[1], simplifyDataFrame = FALSE, simplifyMatrix = TRUE)
fits <- lapply(data$classes, function(class) {
  colnames(class$right) <- paste0("I", seq_len(ncol(class$right)))
  fit <- din(class$right, data$needs, progress = FALSE)
  best <- function(by) apply(fit$attribute.patt.splitted[max.col(by, "first"), ], 1, paste, collapse = "")
  list(deviance = -2 * fit$loglike, posterior = best(fit$posterior), likelihood = best(fit$like))
})
cat(jsonlite::toJSON(fits, auto_unbox = TRUE))
