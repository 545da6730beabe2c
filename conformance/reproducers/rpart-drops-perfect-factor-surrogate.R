# A factor that copies the primary split, 3 rows one way and 2 the other, is not kept as a
# surrogate.
# Not meant: NEWS for 4.1-0 and the vignette (longintro.Rnw, on surrogates) give the rule as two or
# more cases each way.
library(rpart)

data <- data.frame(x = 1:5, z = factor(c("p", "p", "p", "q", "q")),
                   y = factor(c("a", "a", "a", "b", "b")))
model <- rpart(y ~ x + z, data, minsplit = 2, minbucket = 1, cp = -1, xval = 0)
got <- model$frame$nsurrogate[1]
cat("expected 1 surrogate, got", got, "\n")
quit(status = if (got == 1) 0 else 1)
