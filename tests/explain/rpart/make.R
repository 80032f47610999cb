# Records how R prints its trees. From the project's root:
#   Rscript tests/explain/rpart/make.R
library(rpart)

record <- function(name, formula, file = name, change = identity) {
  rows <- read.csv(file.path("datasets", paste0(name, ".csv")), stringsAsFactors = TRUE, na.strings = "")
  rows <- change(rows[!is.na(rows[[all.vars(formula)[1]]]), ])
  writeLines(capture.output(print(rpart(formula, rows))), file.path("tests/explain/rpart", paste0(file, ".txt")))
}

record("credit", emprestimo ~ .)
record("titanic", outcome ~ .)
record("iris", species ~ .)
record("hitters", Salary ~ .)
record("hitters", Years ~ CAtBat, "many_classes", function(rows) transform(rows, Years = factor(pmin(Years, 6))))
