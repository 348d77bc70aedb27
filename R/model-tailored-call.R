# What a fit remembers of the call that made it.

table_arguments <- c("source", "target", "data")

# do.call() puts whole tables, functions and a formula's workspace into a call.
strip_call <- function(call) {
  arguments <- lapply(as.list(call)[-1L], function(x) {
    if (inherits(x, "formula")) {
      attributes(x) <- NULL
    }
    if (is.language(x) || is.atomic(x)) x
  })
  as.call(c(quote(transportpred::transport_model), arguments))
}

#' @param settings The checked arguments of `transport_model()`.
#' @param freeze From `formula_freezer()`.
#' @return The values of those that were given, but for the formula and tables.
#' @noRd
given_arguments <- function(settings, freeze) {
  given <- without(names(settings$call)[-1L], c("formula", table_arguments))
  arguments <- settings[among(given, names(settings))]
  for (name in among(c("adjust", "censoring"), names(arguments))) {
    arguments[[name]] <- freeze(arguments[[name]])
  }
  arguments
}
