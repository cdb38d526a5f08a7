# Usage: Rscript cdm.R METHOD RESPONSES OPTIONS. Prints the wall and CPU seconds of CDM's fitting call alone, and its deviance.
suppressMessages(library(CDM))
arguments <- commandArgs(trailingOnly = TRUE)
answers <- read.csv(arguments[2], colClasses = "character")[, -1]
options <- read.csv(arguments[3])
own <- function(j) options[options$item == j, ]
chosen <- sapply(seq_along(answers), function(j) match(answers[[j]], own(j)$label))
right <- sapply(seq_along(answers), function(j) own(j)$key[chosen[, j]])
colnames(chosen) <- colnames(right) <- names(answers)
needs <- as.matrix(options[options$key == 1, -(1:4)])

seconds <- system.time(
  fit <- switch(arguments[1],
    "mc-dina" = mcdina(chosen, options[, -(3:4)], reduced.skillspace = FALSE, progress = FALSE),
    "dina" = din(right, needs, progress = FALSE),
    "gdina" = gdina(right, needs, reduced.skillspace = FALSE, progress = FALSE, calc.se = FALSE)
  )
)
deviance <- -2 * as.numeric(logLik(fit))
# mcdina adds 1e-30 to each student's likelihood, which flatters its own figure from about 40 items on.
if (arguments[1] == "mc-dina") {
  shares <- fit$posterior[1, ] / fit$like[1, ]
  deviance <- -2 * sum(log(fit$like %*% (shares / sum(shares))))
}
cat("", seconds[["elapsed"]], seconds[["user.self"]] + seconds[["sys.self"]], sprintf("%.4f", deviance), "\n")
