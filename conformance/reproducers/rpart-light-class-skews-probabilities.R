# The probabilities are wrong when a class weighs less than 1 in all.
# Not meant: NEWS for 4.0-3 says that fractional weights are handled, but rpart() (R/rpart.R)
# divides by pmax(1L, init$counts), which raises such a total to 1.
library(rpart)

data <- data.frame(x = c(1, 1), y = factor(c("a", "b")))
got <- predict(rpart(y ~ x, data, weights = c(0.5, 1.5)))[1, "a"]
cat("expected P(a) = 0.5 / 2 = 0.25, got", got, "\n")
quit(status = if (abs(got - 0.25) < 1e-9) 0 else 1)
