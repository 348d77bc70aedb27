#' What the package does with your tables
#'
#' Every function checks and matches the source and the target in the same way.
#' Only the columns in use are read, your tables are never changed, and whatever
#' is left out is counted in a message and again in the printed result. Read
#' files with `read.csv()`, readr, readxl or haven; tibbles and data.tables work
#' as they are.
#'
#' @section Columns:
#' Names must match exactly, in both tables. A variable in a formula is never
#' taken from the workspace, except a constant used beside a column, such as
#' `knots` in `ns(age, knots = knots)`. A result keeps its own copy of such
#' constants, and of your functions, so later changes to them do not reach it.
#'
#' | Columns | Treatment |
#' |---|---|
#' | Numbers, logicals, `integer64` | Compared by value. |
#' | Dates, date-times, durations | Converted to the source's type and units. |
#' | Factors and text | Matched by label, ignoring case and outer spaces. |
#' | Labelled (Stata, SPSS), fully | Categories, matched by label. |
#' | Labelled in part | An error: choose categories or numbers. |
#' | Numbers here, text there | An error that shows an offending value. |
#' | Numbers held as text in both | An error; `factor()` marks true codes. |
#' | Two spellings in one table | An error. |
#'
#' A model is shown both tables in the source's coding, or in its own where it
#' records one (the labels, date types and units of an `lm`, `glm` or `gam`).
#' A function, or a ranger forest that has not stored its levels, must suit the
#' source's coding as it stands, order of levels included. Where a term or a
#' function needs another spelling of a label, as `sex == "M"` does of `"m"`,
#' both tables are given that spelling, and a message says so.
#'
#' @section Missing values:
#' `NA`, `Inf`, blank text, SPSS user-missing values and an `NA` made by a term
#' such as `log(0)` are errors. `na_action = "omit"` drops those rows from every
#' part of the analysis, which then describes the complete rows only. Rows that
#' are blank throughout, in a table of two or more columns, are always dropped.
#'
#' `na_action = "indicator"` drops no row. In the weights, the outcome and
#' censoring models and any model that is fitted here, a category gets the label
#' `(missing)`; any other covariate gets the source's median and a 0/1 term that
#' marks the gap. A model of your own is shown the missing values, and must
#' predict for them, as xgboost or a workflow that imputes does. The estimates
#' then assume that a missing value means the same in both populations, which
#' fails if, say, one hospital tests everyone and the other only the very ill. A
#' missing outcome is still an error, and only blank rows at a table's end are
#' dropped. A tailored model's `"indicator"` and `pool_levels` carry over to its
#' evaluation.
#'
#' A value that looks like a code for unknown, such as 9999, -1 or `"unknown"`,
#' is an error in a follow-up time, a binary outcome or a test's result. In any
#' other column a number of that kind gets a [warning][transportpred-overlap].
#'
#' @section Support:
#' A level, or a cell of an interaction, that only the target has is an error.
#' So is a third value of a number that takes one or two in the source, and any
#' part of the target that the participation model separates from the source.
#' `restrict = TRUE` leaves those rows out. Source rows unlike any in the target
#' get a weight of 0, without complaint.
#'
#' `pool_levels = 20` instead gives one label, `(other)`, to every label of a
#' factor or text column that has under 20 source rows. If that pool has under
#' 20 itself, the next rarest label joins it. People in the pool are assumed to
#' be alike, given their other covariates. A model of your own still sees the
#' labels as they are, and a column that a term compares with a label, as in
#' `ward == "icu"`, is not pooled. The print counts the labels that were pooled.
#'
#' @section Terms:
#' `poly()`, `scale()` and splines keep the basis that they learnt. A model's
#' term that depends on other rows, such as `I(x - mean(x))`, is an error. A
#' model of `log(y)` is judged on the log scale.
#'
#' @section Limits:
#' Input past a limit is refused before the work begins.
#'
#' | Quantity | Limit |
#' |---|---|
#' | Columns of a model matrix | 1,000 |
#' | Rows times columns | 500 million |
#' | Levels of a category | 1,000; past 50, half the table's rows |
#' | A column's largest number | 1e-50 to 1e50 in size, or 0 |
#' | Subgroups; classes; thresholds; points of a curve | 50; 50; 100; 1,000 |
#' | Estimates in a call | 5,000 |
#' | Rows times estimates, if all are held (see below) | 500 million |
#' | Periods monitored | 1,000 |
#' | Models compared; combinations in a grid | 50; 200 |
#' | Pairs of distinct rows, for kernel weights | 20 billion |
#' | `replicates`, `folds`, `threads` | 100,000; 1,000; 256 |
#'
#' Most analyses never hold every row's influence on every estimate. A survey
#' design does, and is refused at once. Cross-validation, sites, periods, target
#' labels with subgroups, an anchored tilt and `augment()` do too, and are
#' refused when they come to need those values.
#'
#' A larger target can be a [table in a database][transportpred-databases], or
#' distinct rows with `target_counts` in [transport_data()].
#' @seealso [transportpred-conditions]
#' @examples
#' source <- data.frame(sex = rep(c("Female", "Male"), c(60, 40)))
#' target <- data.frame(sex = factor(rep(c("male ", "female"), c(70, 30))))
#' transport_weights(source, target, ~sex)
#' @name transportpred-data
NULL
