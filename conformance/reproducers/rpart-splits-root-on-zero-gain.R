# Both sides hold the classes as 1 to 4, yet rounding noise in the gain splits the root.
# Not meant: a comment in bsplit() (src/bsplit.c) says that its test of `improve` is there to
# reject a gain that is only rounding error.
library(rpart)

data <- data.frame(x = rep(1:2, c(5, 15)), y = factor(rep(c("a", "b", "b", "b", "b"), 4)))
got <- nrow(rpart(y ~ x, data, minsplit = 2, minbucket = 1, cp = -1, xval = 0)$frame)
cat("expected 1 node, got", got, "\n")
quit(status = if (got == 1) 0 else 1)
