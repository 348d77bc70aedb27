# From a published model's score to its prediction.

check_published_link <- function(link) {
  if (!is.data.frame(link)) {
    links <- c("logit", "probit", "cloglog", "log", "identity", "cox")
    return(check_choice(link, links))
  }
  sound <- is.numeric(link[["points"]]) &&
    is.numeric(link[["risk"]]) &&
    isTRUE(all(is.finite(link$points) & link$risk >= 0 & link$risk <= 1)) &&
    anyDuplicated(link$points) == 0L
  if (!sound) {
    refuse_argument(
      "link",
      "a table of different `points`, and a `risk` from 0 to 1 for each"
    )
  }
  new_frame(link[c("points", "risk")])
}

check_baseline <- function(baseline, link) {
  if (identical(link, "cox") == is.null(baseline)) {
    refuse_argument("baseline", "given for a Cox model, and for no other")
  }
  times <- suppressWarnings(as.double(names(baseline)))
  sound <- is.numeric(baseline) &&
    length(times) > 0L &&
    anyDuplicated(times) == 0L &&
    isTRUE(all(times > 0 & baseline > 0 & baseline < 1)) &&
    !is.unsorted(-baseline[order(times)])
  if (!is.null(baseline) && !sound) {
    refuse_argument(
      "baseline",
      'chances of survival named by time, such as c("5" = 0.95)'
    )
  }
}

#' @param model A `published_model`.
#' @param horizon Number or `NULL`.
#' @return A function of the score.
#' @noRd
published_inverse <- function(model, horizon) {
  link <- model$link
  if (!identical(link, "cox") && !is.null(horizon)) {
    refuse("argument", "{.arg horizon} is for a Cox model.")
  }
  if (is.data.frame(link)) {
    function(score) points_risk(score, link)
  } else if (link == "cox") {
    survival <- baseline_at(model$baseline, check_horizon(horizon))
    function(score) -expm1(log(survival) * exp(score))
  } else {
    stats::make.link(link)$linkinv
  }
}

points_risk <- function(score, table) {
  place <- match(round(score, 8L), round(table$points, 8L))
  absent <- sort(unique(score[is.na(place)]))
  if (length(absent) > 0L) {
    refuse("prediction", c(
      "The points table has no risk for a score of {utils::head(absent, 6)}.",
      i = "Give it a row for every score, or check the covariates' coding."
    ))
  }
  table$risk[place]
}

baseline_at <- function(baseline, horizon) {
  times <- as.double(names(baseline))
  place <- if (is.null(horizon)) {
    seq_along(times)
  } else {
    which(is_near(times, horizon))
  }
  if (length(place) != 1L) {
    refuse_argument("horizon", paste("a time in `baseline`:", toString(times)))
  }
  baseline[[place]]
}

published_equation <- function(model, horizon = NULL) {
  link <- model$link
  if (identical(link, "cox") && !is.null(horizon)) {
    hazard <- -log(baseline_at(model$baseline, horizon))
    return(hazard_equation(model$coefficients, 0, hazard, horizon))
  }
  reading <- if (is.data.frame(link)) {
    sprintf(
      "The risk for each sum is %s.",
      toString(paste0(link$points, ": ", link$risk))
    )
  } else if (link == "cox") {
    paste(
      sprintf(
        "The risk by time %s is 1 - %s ^ exp(sum).",
        names(model$baseline),
        model$baseline
      ),
      collapse = " "
    )
  }
  if (is.null(reading)) {
    link_equation(model$coefficients, link)
  } else {
    new_equation(model$coefficients, reading)
  }
}
