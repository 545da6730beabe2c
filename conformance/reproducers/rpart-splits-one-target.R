# Thirty rows that all have the target 0.1 are split, with the default settings.
# Not meant: a comment in bsplit() (src/bsplit.c) says that its test of `improve` is there to
# reject a gain that is only rounding error.
library(rpart)

got <- nrow(rpart(y ~ x, data.frame(x = 1:30, y = 0.1), xval = 0)$frame)
cat("expected 1 node, got", got, "\n")
quit(status = if (got == 1) 0 else 1)
