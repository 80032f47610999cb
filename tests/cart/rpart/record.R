# Records what rpart makes of each row of cases.csv, so that the tests need no R.
# From this folder: Rscript record.R
# The files here were made with rpart 4.1.19. synthetic.csv is random data, with many levels.
library(rpart)

cases <- read.csv("cases.csv", colClasses = c(ordered = "character"))

# What goes left: "<4.5", ">=4.5", or the levels on each side, as "a b|c".
question <- function(fit, row) {
  split <- fit$splits[row, ]
  if (abs(split["ncat"]) == 1) return(paste0(if (split["ncat"] < 0) "<" else ">=", split["index"]))
  levels <- attr(fit, "xlevels")[[rownames(fit$splits)[row]]]
  side <- fit$csplit[split["index"], seq_along(levels)]
  paste(paste(levels[side == 1], collapse = " "), paste(levels[side == 3], collapse = " "), sep = "|")
}

nodes <- splits <- predictions <- list()
for (case in split(cases, seq_len(nrow(cases)))) {
  data <- read.csv(file.path("../../..", case$table), na.strings = "", stringsAsFactors = TRUE)
  if (case$ordered != "") data[[case$ordered]] <- ordered(data[[case$ordered]])
  y <- data[[case$target]]
  x <- data[names(data) != case$target]
  # Cells are blanked, and rows held out, by arithmetic that the tests repeat.
  if (case$holes) x[(row(x) * (2 * col(x) + 1) + row(x)^2 %/% 7) %% 101 %% case$holes == 0] <- NA
  held <- if (case$test_every) seq_along(y) %% case$test_every == 0 else rep(FALSE, length(y))
  # rpart drops the rows that have no feature at all, so the tests do too.
  fit <- rpart(answer ~ ., cbind(x, answer = y)[!held, ], parms = list(split = case$split),
               minsplit = case$minsplit, cp = case$cp, xval = 0)
  frame <- fit$frame
  number <- rownames(frame)
  yval <- if (is.factor(y)) levels(y)[frame$yval] else signif(frame$yval, 10)
  nodes[[case$case]] <- data.frame(case = case$case, node = number, n = frame$n,
                                   loss = signif(frame$dev, 10), yval)
  at <- 1
  for (i in which(frame$var != "<leaf>")) {
    rows <- c(at, at + frame$ncompete[i] + seq_len(frame$nsurrogate[i]))
    # The first row is the node's own question, and its figure is the improvement.
    splits[[length(splits) + 1]] <- data.frame(
      case = case$case, node = number[i], feature = rownames(fit$splits)[rows],
      left = sapply(rows, question, fit = fit), figure = signif(fit$splits[rows, "improve"], 10))
    at <- at + 1 + frame$ncompete[i] + frame$nsurrogate[i]
  }
  if (any(held)) {
    fit$frame$yval <- as.integer(number)  # so that predict names the node in which a row ends
    predictions[[case$case]] <- data.frame(
      case = case$case, nodes = paste(predict(fit, x[held, , drop = FALSE], type = "vector"), collapse = " "))
  }
}
for (name in c("nodes", "splits", "predictions")) {
  write.csv(do.call(rbind, get(name)), paste0(name, ".csv"), row.names = FALSE, quote = FALSE)
}
