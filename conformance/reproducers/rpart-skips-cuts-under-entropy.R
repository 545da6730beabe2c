# The perfect cut at 2.5 is passed over: 0.7 + 0.1 - 0.7 - 0.1 is below zero, and its log is NaN.
# Not meant: NEWS for 4.0-3 says that fractional weights are handled, and gini_impure2()
# (src/gini.c) guards against a class with no weight left, but only if that is exactly 0.
library(rpart)

data <- data.frame(x = 1:4, y = factor(c("a", "a", "b", "b")))
model <- rpart(y ~ x, data, weights = c(0.7, 0.1, 1, 1), parms = list(split = "information"),
               minsplit = 2, minbucket = 1, cp = -1, xval = 0, maxdepth = 1)
got <- model$splits[[1, "index"]]
cat("expected a cut at 2.5, got", got, "\n")
quit(status = if (got == 2.5) 0 else 1)
