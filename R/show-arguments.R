# Printing what users build to pass as arguments.

#' @export
print.transport_data <- function(x, ...) {
  parts <- open_result(x)[c("source", "target")]
  names(parts) <- c("Source", if (x$nested) "Others" else "Target")
  print_title(if (x$nested) "Source nested in a cohort" else "Separate samples")
  print_fields(vapply(parts, function(part) table_kind(part)$text(part), ""))
  print_fields(c(
    Labels = if (!is.null(x$target$labels)) labels_text(x$target$labels),
    Imputations = if (!is.null(x$imputations)) length(x$imputations)
  ))
  invisible(x)
}

#' @export
print.transport_summary <- function(x, ...) {
  print_title(paste(
    "Published table of",
    count_text(open_result(x)$n),
    "people"
  ))
  mean <- function(name) {
    sd <- x$sds[names(x$sds) == name]
    paste0(
      signif(x$means[[name]], 6L),
      sprintf(" (SD %s)", signif(c(sd, numeric()), 6L))
    )
  }
  shares <- function(p) toString(trimws(paste(names(p), percent_text(p))))
  print_fields(c(
    vapply(names(x$means), mean, ""),
    vapply(x$proportions, shares, "")
  ))
  invisible(x)
}

#' @export
print.transport_learner <- function(x, ...) {
  print_title(paste("Learner:", learner_text(x)))
  values <- c(Filter(is.atomic, x$options), lapply(x$grid, unique))
  print_fields(vapply(values, toString, ""))
  invisible(x)
}

#' @export
print.transport_method <- function(x, ...) {
  print_title(paste("Weights:", method_text(x)))
  invisible(x)
}

#' @export
print.transport_metric <- function(x, ...) {
  print_title(paste("Metric:", x$label))
  invisible(x)
}

#' @export
print.published_model <- function(x, ...) {
  equation <- published_equation(open_result(x))
  print_title("Published model")
  print_fields(c(Model = code_text(x$formula)))
  print_table(list(
    Term = names(equation$coefficients),
    Coefficient = exact_text(equation$coefficients)
  ))
  print_wrapped(equation$reading, "")
  invisible(x)
}
