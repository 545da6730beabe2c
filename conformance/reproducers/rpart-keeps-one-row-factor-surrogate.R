# A factor that sends a single row one way is kept as a surrogate.
# Not meant: NEWS for 4.1-0 and the vignette (longintro.Rnw, on surrogates) give the rule as two or
# more cases each way.
library(rpart)

data <- data.frame(x = 1:7, z = factor(rep(c("p", "q"), c(6, 1))),
                   y = factor(rep(c("a", "b"), c(4, 3))))
model <- rpart(y ~ x + z, data, minsplit = 2, minbucket = 1, cp = -1, xval = 0)
got <- model$frame$nsurrogate[1]
cat("expected 0 surrogates, got", got, "\n")
quit(status = if (got == 0) 0 else 1)
