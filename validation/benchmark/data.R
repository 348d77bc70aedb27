# Public data sets, each from the CRAN package that publishes it. None is kept
# in the project.
#
# They are listed by kind of outcome and then by name, and every third is set
# aside: no default was chosen by looking at it.

#' A table from a package's sources, which are downloaded unless `folder` has it
cran_table <- function(package, name, folder) {
  file <- file.path(package, "data", paste0(name, ".rda"))
  if (!file.exists(file.path(folder, file))) {
    sources <- download.packages(package, folder, type = "source", quiet = TRUE)
    untar(sources[2], file, exdir = folder)
  }
  as.data.frame(get(load(file.path(folder, file))))
}

#' @param rows A data frame.
#' @param formula The outcome and the covariates. The made splits use the first
#'   two, which are numbers.
#' @param ... Conditions on the rows, each naming a natural target. The other
#'   rows are its source.
#' @param horizon For a censored outcome. The few rows lost before it are left
#'   out, so that the truth is known; `draw_tables()` censors the source.
data_set <- function(rows, formula, ..., horizon = NULL) {
  targets <- lapply(rlang::enquos(...), rlang::eval_tidy, rows)
  frame <- model.frame(formula, rows, na.action = na.pass)
  y <- frame[[1]]
  people <- setNames(frame[-1], make.names(names(frame)[-1]))
  people[] <- lapply(people, \(x) {
    if (is.numeric(x)) as.double(x) else factor(x)
  })
  covariates <- names(people)
  if (!is.null(horizon)) {
    people$time <- ifelse(y[, 2] == 1, pmax(y[, 1], 1), Inf)
    lost <- y[, 2] == 0 & y[, 1] < horizon
    y <- replace(people$time <= horizon, lost, NA)
  }
  people$y <- as.double(y)
  kept <- complete.cases(people, targets)
  list(
    people = droplevels(people[kept, ]),
    covariates = covariates,
    targets = lapply(targets, `[`, kept),
    horizon = horizon,
    binary = all(people$y[kept] %in% 0:1)
  )
}

# Each is a function of `from(package, name)`.
data_sets <- list(
  arrests = function(from) {
    data_set(
      from("carData", "Arrests"),
      released == "No" ~ checks + age + colour + sex + employed + citizen,
      `2001-02` = year >= 2001,
      `2000` = year == 2000,
      `1997-98` = year <= 1998
    )
  },
  bank = function(from) {
    data_set(
      from("fairml", "bank"),
      subscribed == "yes" ~
        age +
        log(campaign) +
        I(previous > 0) +
        contact +
        default +
        housing +
        I(marital == "single") +
        I(education == "university.degree"),
      autumn = month %in% c("sep", "oct", "nov"),
      April = month == "apr",
      June = month == "jun"
    )
  },
  compas = function(from) {
    data_set(
      from("fairml", "compas"),
      two_year_recid == "Yes" ~
        priors_count + age + decile_score + sex + I(juv_other_count > 0),
      latest = rank(screening_date) > 0.7 * length(age),
      earliest = rank(screening_date) < 0.3 * length(age),
      `African-American` = race == "African-American"
    )
  },
  insurance = function(from) {
    data_set(
      from("AER", "HealthInsurance"),
      insurance == "no" ~
        age +
        family +
        health +
        gender +
        married +
        selfemp +
        ethnicity +
        I(education == "none") +
        I(education %in% c("bachelor", "master")),
      west = region == "west",
      south = region == "south",
      northeast = region == "northeast"
    )
  },
  nhanes = function(from) {
    rows <- from("NHANES", "NHANESraw")
    data_set(
      rows[rows$Age >= 20, ],
      Diabetes == "Yes" ~
        Age + BMI + BPSysAve + Poverty + Gender + Race1 + PhysActive,
      `2011-12` = SurveyYr == "2011_12",
      `not working` = Work != "Working",
      renting = HomeOwn == "Rent"
    )
  },
  stroke = function(from) {
    rows <- from("RESIDE", "IST")
    data_set(
      rows[rows$OCCODE %in% 1:4, ],
      OCCODE == 1 ~
        AGE +
        RSBP +
        RDELAY +
        SEX +
        I(RCONSC != "F") +
        RVISINF +
        I(STYPE == "TACS") +
        I(STYPE == "LACS"),
      UK = COUNTRY == "UK",
      Italy = COUNTRY == "ITAL",
      Switzerland = COUNTRY == "SWIT"
    )
  },
  flchain = function(from) {
    data_set(
      survival::flchain,
      cbind(futime, death) ~ age + log(kappa) + log(lambda) + creatinine + sex,
      `1995` = sample.yr == 1995,
      `1997` = sample.yr == 1997,
      `1998 on` = sample.yr >= 1998,
      horizon = 5 * 365
    )
  },
  nwtco = function(from) {
    data_set(
      survival::nwtco,
      cbind(edrel, rel) ~ age + stage + I(histol == 2) + I(instit == 2),
      `study 4` = study == 4,
      `study 3` = study == 3,
      `first enrolled` = seqno < 1000,
      horizon = 2 * 365
    )
  },
  rotterdam = function(from) {
    data_set(
      survival::rotterdam,
      cbind(rtime, recur) ~
        log1p(nodes) + age + log1p(pgr) + log1p(er) + size + I(grade == 3),
      `1991 on` = year >= 1991,
      `to 1986` = year <= 1986,
      chemotherapy = chemo == 1,
      horizon = 3 * 365
    )
  },
  support = function(from) {
    data_set(
      from("casebase", "support"),
      cbind(d.time, death) ~
        sps + age + meanbp + scoma + log(crea) + num.co + adlsc + sex + ca,
      `organ failure` = dzclass == "ARF/MOSF",
      `chronic disease` = dzclass == "COPD/CHF/Cirrhosis",
      `entered late` = hday > 3,
      horizon = 180
    )
  },
  ames = function(from) {
    data_set(
      from("modeldata", "ames"),
      log(Sale_Price) ~
        log(Gr_Liv_Area) +
        Year_Built +
        log(Lot_Area) +
        Garage_Cars +
        sqrt(Total_Bsmt_SF) +
        I(Fireplaces > 0),
      `2009-10` = Year_Sold >= 2009,
      east = Longitude > quantile(Longitude, 0.7),
      north = Latitude > quantile(Latitude, 0.7)
    )
  },
  chemistry = function(from) {
    data_set(
      from("mlmRev", "Chem97"),
      score ~ gcsescore + age + gender,
      `authorities 1-33` = as.integer(lea) <= 33,
      `authorities 34-69` = as.integer(lea) %in% 34:69,
      `small schools` = ave(score, school, FUN = length) <= 10
    )
  },
  cps = function(from) {
    data_set(
      from("AER", "CPS1988"),
      log(wage) ~ experience + education + ethnicity + smsa + parttime,
      south = region == "south",
      west = region == "west",
      northeast = region == "northeast"
    )
  },
  hotel = function(from) {
    data_set(
      from("modeldata", "hotel_rates"),
      log(avg_price_per_room) ~
        historical_adr +
        log1p(lead_time) +
        stays_in_week_nights +
        adults +
        total_of_special_requests +
        I(children > 0) +
        distribution_channel +
        I(reserved_room_type == "a"),
      Britain = country == "gbr",
      Spain = country == "esp",
      `spring 2017 on` = arrival_date >= as.Date("2017-04-01")
    )
  },
  nmes = function(from) {
    data_set(
      from("AER", "NMES1988"),
      sqrt(visits) ~
        chronic + school + age + hospital + health + gender + adl + insurance,
      west = region == "west",
      northeast = region == "northeast",
      midwest = region == "midwest"
    )
  }
)

set_aside <- names(data_sets)[seq_along(data_sets) %% 3 == 0]
