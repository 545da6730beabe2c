# predict() fails when the last level of the response has no row.
# Not meant: ?predict.rpart promises a column per class, but rpart.class() stores columns only up to
# the last level in use, and predict.rpart() reads one per level.
library(rpart)

data <- data.frame(x = 1:2, y = factor(c("a", "b"), levels = c("a", "b", "c")))
got <- tryCatch(toString(predict(rpart(y ~ x, data))[1, ]), error = conditionMessage)
cat("expected 0.5, 0.5, 0, got", got, "\n")
quit(status = if (got == "0.5, 0.5, 0") 0 else 1)
