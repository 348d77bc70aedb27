# Saying what is known of outcome shift: whether people with the same covariates
# have the same outcomes in both populations.

#' @param x A result with any `labels`, `shift` and `sites`.
#' @return Fields to print.
#' @noRd
shift_fields <- function(x) {
  checks <- c(shift_test_text(x$shift), back_test_text(x$sites))
  c(
    Labels = x$labels,
    `Outcome shift` = if (length(checks) > 0L) {
      paste(checks, collapse = " ")
    } else if (is.null(x$labels)) {
      unchecked_shift_text
    }
  )
}

unchecked_shift_text <- paste(
  "NOT CHECKED. These numbers hold only if people with the same covariates",
  "have the same outcomes in both populations. To check that, give",
  "transport_data() a `site` or a `target_outcome`."
)

shift_test_text <- function(shift) {
  if (is.null(shift)) {
    return(NULL)
  }
  p <- two_sided_p(shift)[3L]
  means <- number_text(shown_estimates(shift)[1:2], shift$std_error[c(1L, 1L)])
  verdict <- if (is.na(p)) {
    "too few labels to test"
  } else {
    sprintf(
      "%s (%s)",
      if (p < 0.05) "FOUND" else "tested, and not found",
      p_text(p)
    )
  }
  sprintf(
    paste(
      "%s. The %s is %s by the labels, and %s by the source. The labelled",
      "estimates hold either way."
    ),
    verdict,
    sub("^(.)", "\\L\\1", shift$label[1L], perl = TRUE),
    means[1L],
    means[2L]
  )
}

p_text <- function(p) if (p < 0.001) "p < 0.001" else sprintf("p = %.2g", p)

back_test_text <- function(sites) {
  if (length(sites$tested) >= site_rules$fewest) {
    sprintf(
      paste(
        "Measured between %s of the source; see transport_sites(). Only the",
        "new-site interval allows for it, for a target like those sites."
      ),
      tested_text(length(sites$tested), sites$total)
    )
  }
}

tested_text <- function(tested, total) {
  sprintf(
    "%s%d sites",
    if (tested < total) sprintf("%d of the ", tested) else "the ",
    total
  )
}
