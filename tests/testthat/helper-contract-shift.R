# The contract's laws for sites, labels and the monitor.

# Labels give the truth even where the target's outcomes run the other way.
law_labels <- function(cell, source) {
  if (cell$design != "labelled") {
    return(NULL)
  }
  study <- contract_study(
    cell,
    source,
    draw_contract(cell, nrow(source), 1, -1)
  )
  law_truth(judge_study(study, estimator = "labelled"), cell, study, -1)
}

# Naming sites changes no estimate, and each site's observed value is its own.
law_sites <- function(result, cell, study, source, target) {
  if (cell$design != "sites") {
    return(NULL)
  }
  table <- tidy(result)
  plain <- tidy(judge_study(study, data = transport_data(source, target)))
  sites <- tidy(transport_sites(result))
  names(sites)[names(sites) == "observed"] <- "estimate"
  sites$estimator <- paste("site", sites$site)
  own <- function(site, metric, rows) {
    people <- source[source$site %% 3 == site, ]
    binary <- contract_outcomes[[cell$outcome]]$binary
    values <- textbook_metrics(
      people,
      contract_predictions(study, people),
      binary = binary
    )
    if (rows == nrow(people)) values[[metric]] else NA
  }
  expected <- if (is_fixed(cell)) {
    mapply(own, sites$site, sites$metric, sites$rows)
  } else {
    NA
  }
  c(
    breaches("sites", table, differs(table$conf.low, plain$conf.low)),
    breaches(
      "site",
      sites,
      !is.na(expected) & differs(sites$estimate, expected)
    ),
    if (all(is.na(table$pred.low))) "sites: there is no new-site interval"
  )
}

# A period is what it would be alone, and its change a difference of two.
law_monitor <- function(cell, study, source, target) {
  random <- cell$method %in% c("genetic", "learner")
  if (!is_fixed(cell) || is_cohort(cell) || cell$design == "table" || random) {
    return(NULL)
  }
  study[c("by", "estimator")] <- NULL
  table <- tidy(do.call(transport_monitor, c(study, over = ~group)))
  first <- table[table$period == "A", ]
  table <- table[table$period == "B", ]
  data <- contract_designs[[cell$design]](source, target[target$group == "B", ])
  alone <- tidy(judge_study(
    study,
    data = data,
    estimator = unique(table$estimator)
  ))
  c(
    breaches(
      "period",
      table,
      differs(table$estimate, alone$estimate, 1e-4) |
        (cell$design != "survey" &
          differs(table$std.error, alone$std.error, 1e-4))
    ),
    breaches(
      "change",
      table,
      differs(table$change, table$estimate - first$estimate)
    )
  )
}

law_sample <- function(result, cell) {
  if (
    is_cohort(cell) ||
      cell$design %in% c("table", "counted") ||
      cell$validation == "optimism"
  ) {
    return(NULL)
  }
  plan <- tidy(transport_sample(result, 60, threads = 1))
  chance <- na.omit(plan$probability)
  if (
    sum(plan$selected) != 60 ||
      differs(sum(chance), 60) ||
      any(chance <= 0 | chance > 1)
  ) {
    "sample: the probabilities are not those of 60 labels"
  }
}
