# Fits pscl's ideal to the training votes, and prints its nll on the held-out ones.
suppressMessages(library(pscl))
files <- commandArgs(trailingOnly = TRUE)
training <- as.matrix(read.csv(files[1], header = FALSE))
test <- as.matrix(read.csv(files[2], header = FALSE))
colnames(training) <- seq_len(ncol(training))
set.seed(0)
votes <- rollcall(training, yea = 1, nay = -1, missing = 0, vote.names = colnames(training))
invisible(capture.output(fit <- ideal(votes, d = 2, store.item = TRUE)))

# ideal drops unanimous roll calls. They get their smoothed share of yeas.
share <- (colSums(training == 1) + 0.5) / (colSums(training != 0) + 1)
p <- matrix(share, nrow(test), ncol(test), byrow = TRUE)
kept <- which(colSums(training == 1) > 0 & colSums(training == -1) > 0)
stopifnot(length(kept) == dim(fit$beta)[2])
draws <- dim(fit$x)[1]
total <- 0
for (i in seq_len(draws)) total <- total + pnorm(cbind(fit$x[i, , ], -1) %*% t(fit$beta[i, , ]))
p[, kept] <- total / draws
given <- ifelse(test == 1, p, 1 - p)[test != 0]
cat(mean(-log(pmax(given, 1e-7))), "\n")
