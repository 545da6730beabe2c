# Adapter for rpart, unpruned and with surrogates: `Rscript rpart.R`.
# With the argument `default` it stops and prunes as rpart does unless told otherwise.

for (package in c("rpart", "jsonlite")) {
  if (!requireNamespace(package, quietly = TRUE)) {
    message(package, " is missing: install it with `apt install r-cran-", package,
            "`, or in R with install.packages(\"", package, "\")")
    quit(status = 2)
  }
}

AS_SHIPPED <- identical(commandArgs(trailingOnly = TRUE), "default")
NAME <- if (AS_SHIPPED) "rpart-default" else "rpart"

HELLO <- list(
  protocol = 1,
  name = NAME,
  version = as.character(packageVersion("rpart")),
  profile = NAME,
  supports = c("gini", "entropy", "squared_error", "missing", "discrete", "weights", "max_depth",
               "no-depth-0", "min_leaf_weight", "probabilities", "tree")
)

or_else <- function(value, default) if (is.null(value)) default else value
regresses <- function(request) !is.null(request$targets)

# Writing JSON. jsonlite's writer would round numbers, and take longer than the fit.

json_string <- function(text) {
  codes <- utf8ToInt(enc2utf8(text))
  characters <- intToUtf8(codes, multiple = TRUE)
  special <- codes < 32 | codes == 34 | codes == 92
  characters[special] <- sprintf("\\u%04x", codes[special])
  paste0('"', paste(characters, collapse = ""), '"')
}

json_numbers <- function(numbers) {
  text <- sprintf("%.17g", numbers)
  special <- !is.finite(numbers)
  text[special] <- sprintf('"%s"', tolower(text[special]))
  text
}

# A named list is an object. A vector of one is a scalar, unless wrapped by as.list().
json <- function(value) {
  if (is.list(value)) {
    items <- vapply(value, json, "")
    if (!is.null(names(value))) {
      return(paste0("{", paste0('"', names(value), '":', items, collapse = ","), "}"))
    }
  } else {
    items <- if (is.character(value)) vapply(value, json_string, "") else json_numbers(value)
    if (length(items) == 1) return(items)
  }
  paste0("[", paste(items, collapse = ","), "]")
}

# From the request to rpart. Columns are named x1, x2, ...; values and classes go by position.

as_frame <- function(rows, attributes) {
  columns <- lapply(seq_along(attributes), function(column) {
    cells <- unlist(lapply(rows, function(row) or_else(row[[column]], NA)))
    if (attributes[[column]]$kind == "continuous") return(as.double(cells))
    values <- unlist(attributes[[column]]$values)
    factor(match(cells, values), levels = seq_along(values))
  })
  list2DF(setNames(columns, paste0("x", seq_along(columns))))
}

# Cross-validation and competing splits are only reported, and leave the tree as it is.
control <- function(request, depth) {
  settings <- list(xval = 0, maxcompete = 0, maxdepth = depth)
  limit <- request$options$min_leaf_weight
  # Given minbucket alone, rpart would make minsplit three times that.
  if (!is.null(limit)) settings[c("minbucket", "minsplit")] <- list(max(1, ceiling(limit)), 20)
  if (!AS_SHIPPED) {
    settings[c("cp", "minsplit", "minbucket")] <- list(-1, 2, or_else(settings$minbucket, 1))
  }
  do.call(rpart::rpart.control, settings)
}

grow <- function(request, depth, entropy) {
  data <- as_frame(request$rows, request$attributes)
  case_weights <- unlist(request$weights)
  if (regresses(request)) {
    data$y <- as.double(unlist(request$targets))
    return(rpart::rpart(y ~ ., data, weights = case_weights, na.action = na.pass,
                        method = "anova", control = control(request, depth)))
  }
  # Only the classes in use become levels: predict() fails on an unused last one.
  data$y <- factor(match(unlist(request$labels), unlist(request$classes)))
  rpart::rpart(
    y ~ ., data, weights = case_weights, na.action = na.pass, method = "class",
    parms = list(split = if (entropy) "information" else "gini"),
    control = control(request, depth)
  )
}

# From rpart to the reply.

# One list per row of a matrix, with zeros for the classes that rpart never saw.
per_class <- function(numbers, model, request) {
  padded <- matrix(0, nrow(numbers), length(request$classes))
  padded[, as.integer(attr(model, "ylevels"))] <- numbers
  lapply(seq_len(nrow(padded)), function(row) as.list(padded[row, ]))
}

# A row of model$splits. `sides` says where each branch leads: 0 is rpart's left, 1 its right.
read_split <- function(row, model, request) {
  attribute <- request$attributes[[as.integer(substring(rownames(model$splits)[row], 2))]]
  index <- model$splits[[row, "index"]]
  if (attribute$kind == "continuous") {
    sides <- if (model$splits[[row, "ncat"]] < 0) c(0, 1) else c(1, 0)
    return(list(test = list(attribute = attribute$name, threshold = index), sides = sides))
  }
  codes <- model$csplit[index, seq_along(attribute$values)]
  values <- list(attribute$values[codes == 1], attribute$values[codes == 3])
  list(test = list(attribute = attribute$name, values = values), sides = c(0, 1))
}

# For each node, what it says of its own rows.
contents <- function(model, request) {
  frame <- model$frame
  if (regresses(request)) return(Map(list, weight = frame$wt, prediction = frame$yval))
  counts <- frame$yval2[, 1 + seq_along(attr(model, "ylevels")), drop = FALSE]
  lapply(per_class(counts, model, request), function(weights) list(weights = weights))
}

describe <- function(model, request, entropy) {
  frame <- model$frame
  ids <- as.numeric(row.names(frame))
  is_split <- frame$var != "<leaf>"
  first_split <- cumsum(c(1, is_split + frame$nsurrogate))
  own <- contents(model, request)
  # `improve` is the node's weight x rho x gain, with entropy in nats. With targets, it is a share
  # of the node's squared error.
  unit <- (if (regresses(request)) frame$dev else if (entropy) 1 / log(2) else 1) / frame$wt
  lapply(seq_along(ids), function(node) {
    if (!is_split[node]) return(own[[node]])
    row <- first_split[node]
    primary <- read_split(row, model, request)
    surrogates <- lapply(row + seq_len(frame$nsurrogate[node]), function(row) {
      surrogate <- read_split(row, model, request)
      c(surrogate$test, list(to = match(surrogate$sides, primary$sides) - 1))
    })
    c(primary$test, own[[node]], list(
      children = match(2 * ids[node] + primary$sides, ids) - 1,
      gain = model$splits[[row, "improve"]] * unit[node],
      surrogates = surrogates
    ))
  })
}

predictions <- function(model, request) {
  if (length(request$queries) == 0) {
    if (regresses(request)) return(list(predictions = list()))
    return(list(labels = list(), probabilities = list()))
  }
  # A model frame made once serves both calls of predict().
  queries <- model.frame(delete.response(model$terms), na.action = na.pass,
                         as_frame(request$queries, request$attributes))
  if (regresses(request)) return(list(predictions = as.list(unname(predict(model, queries)))))
  codes <- as.integer(as.character(predict(model, queries, type = "class")))
  list(labels = request$classes[codes],
       probabilities = per_class(predict(model, queries, type = "prob"), model, request))
}

fit <- function(request) {
  depth <- or_else(request$options$max_depth, 30)
  if (depth > 30) return(list(refused = "rpart's greatest depth is 30"))
  entropy <- identical(request$options$criterion, "entropy")
  model <- grow(request, depth, entropy)
  c(predictions(model, request), list(nodes = describe(model, request, entropy)))
}

answer <- function(line) {
  # jsonlite would cut a name short there, and so might merge two names.
  if (grepl(r"((?<!\\)(\\\\)*\\u0000)", line, perl = TRUE)) {
    return(list(refused = "an R string cannot hold U+0000"))
  }
  request <- jsonlite::parse_json(line)
  if (request$op == "hello") HELLO else fit(request)
}

input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1, encoding = "UTF-8")) > 0) {
  reply <- tryCatch(answer(line), error = function(error) list(error = conditionMessage(error)))
  writeLines(json(reply), useBytes = TRUE)
  flush(stdout())
}
