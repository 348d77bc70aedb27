# Checks of argument types at the public boundary. Each returns its argument.

refuse_argument <- function(name, expected) {
  refuse("argument", "{.arg {name}} must be {expected}.")
}

check_dots <- function(...) {
  if (...length() == 0L) {
    return(invisible())
  }
  given <- setdiff(...names(), c("", NA))
  if (length(given) == 0L) {
    refuse("argument", c(
      "There are too many arguments without a name.",
      i = "Name every argument that follows {.code ...} in the help page."
    ))
  }
  refuse("argument", c(
    "Unknown argument{?s} {.arg {given}}.",
    i = if (any(grepl("weights|cluster|counts", given))) {
      "Weights, counts and clusters are declared in {.fn transport_data}."
    } else {
      "Check it against this function's help page."
    }
  ))
}

check_flag <- function(x, name = rlang::caller_arg(x)) {
  if (!is.logical(x) || length(x) != 1L || is.na(x)) {
    refuse_argument(name, "TRUE or FALSE")
  }
  x
}

is_number <- function(x) is.numeric(x) && length(x) == 1L && is.finite(x)

check_number <- function(x, lower, upper, name = rlang::caller_arg(x)) {
  if (!is_number(x) || x < lower || x > upper) {
    refuse_argument(name, paste("a number from", lower, "to", upper))
  }
  as.double(x)
}

check_level <- function(x, name = rlang::caller_arg(x), example = 0.95) {
  if (!is_number(x) || x <= 0 || x >= 1) {
    refuse_argument(name, paste("a number between 0 and 1, such as", example))
  }
  x
}

check_whole <- function(x, lower, upper, name = rlang::caller_arg(x)) {
  if (!is_number(x) || x != round(x) || x < lower) {
    refuse_argument(name, paste("a whole number of at least", lower))
  }
  if (x > upper) {
    refuse("limit", "{.arg {name}} can be at most {count_text(upper)}.")
  }
  as.integer(x)
}

check_choices <- function(x, choices, name = rlang::caller_arg(x)) {
  if (!is.character(x) || length(x) == 0L || anyNA(match(x, choices))) {
    refuse_argument(name, paste("among", toString(dQuote(choices, FALSE))))
  }
  unique(x)
}

check_choice <- function(x, choices, name = rlang::caller_arg(x)) {
  if (!is.character(x) || length(x) != 1L || is.na(match(x, choices))) {
    refuse_argument(name, paste("one of", toString(dQuote(choices, FALSE))))
  }
  x
}

check_column_name <- function(x, name = rlang::caller_arg(x)) {
  expected <- "the name of a column, in quotes"
  with_cause(x, "argument", "{.arg {arg}} must be {expected}.",
    arg = name, expected = expected
  )
  if (!is.null(x) && !rlang::is_string(x)) {
    refuse_argument(name, expected)
  }
  x
}

check_one_sided <- function(x, name = rlang::caller_arg(x)) {
  if (!is.null(x) && !(inherits(x, "formula") && length(x) == 2L)) {
    refuse_argument(name, "a one-sided formula, such as ~ age + sex")
  }
  x
}

check_outcome_argument <- function(outcome) {
  is_formula <- with_cause(
    inherits(outcome, "formula"), "argument",
    "{.arg outcome} must be the name of a column, in quotes, or a formula such
     as
     {.code ~ Surv(time, status)}."
  )
  if (is_formula) check_one_sided(outcome) else check_column_name(outcome)
}

# A formula with no variable asks for nothing.
check_covariates <- function(x, name = rlang::caller_arg(x)) {
  if (!is.null(x) && length(all.vars(check_one_sided(x, name))) > 0L) x
}

check_thresholds <- function(
  x,
  probabilities,
  most = limits$thresholds,
  name = "threshold"
) {
  if (!is.numeric(x) || length(x) == 0L || !all(is.finite(x))) {
    refuse_argument(name, "numbers")
  }
  if (probabilities && any(x <= 0 | x >= 1)) {
    refuse_argument(name, "above 0 and below 1, such as 0.1 for 10%")
  }
  if (length(x) > most) {
    refuse("limit", "{.arg {name}} can have at most {count_text(most)} values.")
  }
  as.double(x[!duplicated(exact_text(x))])
}
