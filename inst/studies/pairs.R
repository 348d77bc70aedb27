# Real pairs of populations, from the survival and NHANES packages. Each target
# keeps its outcomes, which the package never reads, to show the truth.

# Node-positive breast cancer: the Rotterdam tumour bank, and the German Breast
# Cancer Study Group's trial. The outcome is recurrence or death.
breast_pair <- function() {
  shared <- c("age", "meno", "grade", "nodes", "pgr", "er", "hormon")
  bank <- survival::rotterdam[survival::rotterdam$nodes > 0, ]
  trial <- survival::gbsg
  list(
    source = data.frame(
      bank[c(shared, "size")],
      years = ifelse(bank$recur == 1, bank$rtime, bank$dtime) / 365.25,
      event = pmax(bank$recur, bank$death)
    ),
    target = data.frame(
      trial[shared],
      size = cut(trial$size, c(0, 20, 50, Inf), levels(bank$size)),
      years = trial$rfstime / 365.25,
      event = trial$status
    )
  )
}

# Adults examined in the US National Health and Nutrition Examination Survey.
nhanes_adults <- function() {
  people <- as.data.frame(NHANES::NHANESraw)
  needed <- c("Diabetes", "Age", "Gender", "BMI", "Race1", "Education")
  keep <- people$Age >= 20 & people$WTMEC2YR > 0
  people[keep & stats::complete.cases(people[needed]), ]
}

workers_pair <- function() {
  people <- nhanes_adults()
  people <- people[!is.na(people$Work) & !is.na(people$BPSysAve), ]
  working <- people$Work == "Working"
  list(source = people[working, ], target = people[!working, ])
}
