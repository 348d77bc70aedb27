# A published table enters the pipeline as rows: the source's own covariates,
# weighted to have the table's figures. Entropy balancing reads no more of a
# target than those figures, and the rows' spread gives their sampling error.

#' @export
as_part.transport_summary <- function(x, source) {
  summary <- open_result(x)
  names <- c(names(summary$means), names(summary$proportions))
  source$roles$cluster <- NULL
  # What is wrong with the source's rows is said when they are analysed.
  read <- read_part(source, names, "omit")
  table <- new_frame(read$columns)
  if (nrow(table) == 0L) {
    refuse("missing", "No source row has all of {.field {names}}.")
  }
  features <- Map(table_features, table, names, list(summary))
  sampling <- read$rows$weight %||% rep(1, nrow(table))
  weights <- balancing_weights(excesses(features), sampling)
  if (is.null(weights)) {
    refuse_table(features, sampling)
  }
  table[["(table weight)"]] <- weights
  table <- vec_slice(table, which(weights > 0))
  terms <- unlist(lapply(features, `[[`, "terms"), use.names = FALSE)
  new_part(
    table,
    "target",
    list(weight = "(table weight)"),
    class = "table_summary",
    summary = list(n = summary$n, adjust = new_formula(sum_of(terms)))
  )
}

#' @param x The source's column.
#' @param name String.
#' @param summary A `transport_summary`.
#' @return A list: `excess`, a matrix whose weighted means must be 0; the
#'   formula's `terms` that span it; and the source's values in `words`.
#' @noRd
table_features <- function(x, name, summary) {
  if (name %in% names(summary$proportions)) {
    return(level_features(x, name, summary$proportions[[name]]))
  }
  if (!is.numeric(x) && !is.logical(x)) {
    refuse("type", c(
      "{.field {name}} has a mean in the table, but is not a number in the
       source.",
      i = "Give a category's shares in {.arg proportions}."
    ))
  }
  excess <- x - summary$means[[name]]
  sd <- summary$sds[names(summary$sds) == name]
  square <- call("I", call("^", as.name(name), 2))
  list(
    excess = cbind(
      excess,
      if (length(sd) > 0L) excess^2 - sd^2 * (1 - 1 / summary$n)
    ),
    terms = c(as.name(name), if (length(sd) > 0L) square),
    words = sprintf(
      "runs from %.4g to %.4g, with mean %.4g and SD %.4g",
      min(x),
      max(x),
      mean(x),
      stats::sd(x)
    )
  )
}

level_features <- function(x, name, shares) {
  levels <- as.vector(sort(unique(x)))
  if (is.null(names(shares))) {
    if (!all(event_key(levels) %in% 0:1)) {
      refuse("argument", "Name the level of {.field {name}} that its proportion
                          is of: {.or {.val {utils::head(levels, 6)}}}.")
    }
    names(shares) <- "1"
  }
  place <- match(event_key(names(shares)), event_key(levels))
  absent <- names(shares)[is.na(place) & shares > 0]
  if (length(absent) > 0L) {
    refuse("support", c(
      "The table has {.val {absent}} in {.field {name}}, and the source does
       not.",
      i = "The source has {.val {utils::head(levels, 10)}}."
    ))
  }
  shares <- shares[!is.na(place)]
  given <- levels[place[!is.na(place)]]
  if (
    sum(shares) > 1 || (length(given) == length(levels) && sum(shares) >= 0.98)
  ) {
    shares <- shares / sum(shares)
  }
  indicator <- function(level) call("I", call("==", as.name(name), level))
  list(
    excess = outer(as.vector(x), given, `==`) - rep(shares, each = length(x)),
    terms = if (is_category(x) && length(given) >= length(levels) - 1L) {
      list(as.name(name))
    } else {
      lapply(given, indicator)
    },
    words = paste("takes the values", toString(utils::head(levels, 10L)))
  )
}

#' @param features A list from `table_features()`.
#' @param amount Double: the source's sampling weights.
#' @return The balancing weights; `NULL` if there are none.
#' @noRd
balancing_weights <- function(excess, amount) {
  source <- seq_along(amount)
  # The table is one target row, with no excess.
  fit <- fit_glm(
    new_design(list(rbind(excess, 0)), length(amount) + 1L),
    c(rep(1, length(amount)), 0),
    cbind(c(amount, sum(amount))),
    list(distribution = "entropy", link = "logit"),
    1L
  )
  odds <- replace(exp(-fit$eta), fit$columns[[1L]]$separated, 0)
  weights <- proportions(amount * odds[source])
  off <- abs(colSums(excess * weights)) > 1e-7 * apply(abs(excess), 2L, max)
  if (isFALSE(any(off))) weights
}

# Names a variable that fails alone, or else the first that fails with those
# before it.
refuse_table <- function(features, amount) {
  fails <- function(which) {
    is.null(balancing_weights(excesses(features[which]), amount))
  }
  alone <- Find(fails, seq_along(features))
  last <- alone %||% Find(function(j) fails(seq_len(j)), seq_along(features))
  refuse("support", c(
    if (is.null(alone)) {
      "No weighting of the source has the table's figures for {.field {name}}
       together with those for {.field {names(features)[seq_len(last - 1)]}}."
    } else {
      "No weighting of the source has the table's figures for {.field {name}}."
    },
    i = "In the source it {features[[last]]$words}.",
    i = "Check its units and the figures, or leave it out of the table."
  ), name = names(features)[last])
}

excesses <- function(features) do.call(cbind, field_of(features, "excess"))
