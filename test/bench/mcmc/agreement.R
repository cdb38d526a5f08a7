# Usage: Rscript agreement.R DRAWS.csv. Prints what posterior and loo make of exported draws.
draws <- posterior::as_draws_df(read.csv(commandArgs(trailingOnly = TRUE)[1], check.names = FALSE))
pointwise <- grep("^log_lik", posterior::variables(draws), value = TRUE)
parameters <- posterior::subset_draws(draws, setdiff(posterior::variables(draws), pointwise))
log_lik <- as.matrix(as.data.frame(draws)[pointwise])
loo <- suppressWarnings(loo::loo(log_lik))
cat(jsonlite::toJSON(digits = NA, auto_unbox = TRUE, list(
  parameters = as.data.frame(lapply(posterior::summarise_draws(parameters, "rhat", "ess_bulk", "ess_tail"), as.vector)),
  elpd = loo$estimates[1, 1],
  se = loo$estimates[1, 2],
  worstK = max(loo$diagnostics$pareto_k),
  waic = suppressWarnings(loo::waic(log_lik))$estimates[1, 1]
)))
