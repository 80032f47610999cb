# Records rpart's cross-validation on fixed folds. From the project's root:
#   Rscript tests/scoring/rpart/make.R
library(rpart)

record <- function(name, formula, ...) {
  rows <- read.csv(file.path("datasets", paste0(name, ".csv")), stringsAsFactors = TRUE, na.strings = "")
  rows <- rows[!is.na(rows[[all.vars(formula)[1]]]), ]
  fit <- rpart(formula, rows, xval = (seq_len(nrow(rows)) - 1) %% 10 + 1, ...)
  write.csv(fit$cptable, file.path("tests/scoring/rpart", paste0(name, ".csv")), row.names = FALSE)
}

record("titanic", outcome ~ .)
record("credit", emprestimo ~ .)
record("iris", species ~ .)
record("breast_cancer", diagnosis ~ .)
record("hitters", Salary ~ Years + Hits)
