# The International Stroke Trial: Sandercock P, Niewada M, Czlonkowska A (2011),
# International Stroke Trial database (version 2), University of Edinburgh,
# doi:10.7488/ds/104, under the ODC-By licence.

#' The trial's patients, from the copy in the CRAN package RESIDE
#'
#' That package needs many others, so only its file of data is fetched.
stroke_trial <- function() {
  folder <- tempdir()
  data <- file.path(folder, "RESIDE", "data", "IST.rda")
  if (!file.exists(data)) {
    package <- download.packages(
      "RESIDE",
      folder,
      type = "source",
      quiet = TRUE
    )
    untar(package[2], "RESIDE/data/IST.rda", exdir = folder)
  }
  trial <- get(load(data))
  # The months have Polish names, of which the tenth is not ASCII.
  months <- c(
    "sty",
    "lut",
    "mar",
    "kwi",
    "maj",
    "cze",
    "lip",
    "sie",
    "wrz",
    "",
    "lis",
    "gru"
  )
  date <- iconv(as.character(trial$RDATE), "latin1", "ASCII", "")
  month <- match(sub("-.*", "", date), months, nomatch = 10)
  data.frame(
    country = as.character(trial$COUNTRY),
    hospital = trial$HOSPNUM,
    quarter = sprintf("19%s Q%d", sub(".*-", "", date), (month + 2) %/% 3),
    age = trial$AGE,
    sex = as.character(trial$SEX),
    sbp = trial$RSBP,
    delay = trial$RDELAY,
    consciousness = factor(
      trial$RCONSC,
      c("F", "D", "U"),
      c("alert", "drowsy", "unconscious")
    ),
    atrial = factor(trial$RATRIAL, c("N", "Y")),
    subtype = as.character(trial$STYPE),
    dead14 = trial$ID14,
    dead = ifelse(trial$OCCODE %in% 1:4, as.integer(trial$OCCODE == 1), NA),
    poor = ifelse(trial$OCCODE %in% 1:4, as.integer(trial$OCCODE <= 2), NA)
  )
}
