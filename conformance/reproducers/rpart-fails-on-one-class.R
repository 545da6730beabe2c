# Rows of one class raise an error about matrices.
# Intent is unclear: no check rejects them, and one class works if it is not the first level. In
# rpart() (R/rpart.R), diag() takes a lone number as a size.
library(rpart)

data <- data.frame(x = 1:2, y = factor(c("a", "a")))
got <- tryCatch(as.character(predict(rpart(y ~ x, data), type = "class")[1]),
                error = conditionMessage)
cat("expected a, got", got, "\n")
quit(status = if (got == "a") 0 else 1)
