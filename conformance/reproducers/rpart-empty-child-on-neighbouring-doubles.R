# The midpoint rounds down to the lower value, so every row goes one way and a leaf is empty.
# Not meant: gini() (src/gini.c) scores a cut between the two values, and ?rpart.control makes
# minbucket the least number of rows in any leaf.
library(rpart)

data <- data.frame(x = c(1, 1 + 2^-52), y = factor(c("a", "b")))
got <- rpart(y ~ x, data, minsplit = 2, minbucket = 1, cp = -1, xval = 0, maxdepth = 1)$frame$n
cat("expected nodes of 2 1 1 rows, got", got, "\n")
quit(status = if (identical(got, c(2L, 1L, 1L))) 0 else 1)
