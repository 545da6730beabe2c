# A row with a gap follows the heavier child in training, but the child with more rows in predict().
# Not meant: ?rpart.control (usesurrogate) names one "majority direction", and ?predict.rpart
# (na.action) routes gaps "in the way selected when the model was built".
library(rpart)

data <- data.frame(x = c(1, 2, 3, 4, NA), y = factor(c("a", "b", "b", "b", "a")))
model <- rpart(y ~ x, data, weights = c(5, 1, 1, 1, 1), na.action = na.pass,
               minsplit = 2, minbucket = 1, cp = -1, xval = 0)
expected <- as.character(predict(model, type = "class")[5])
got <- as.character(predict(model, data, type = "class")[5])
cat("expected", expected, "for row 5, as fitted, got", got, "\n")
quit(status = if (got == expected) 0 else 1)
