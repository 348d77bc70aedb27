# A diabetes model is fitted to half of the 2009-10 US National Health and
# Nutrition Examination Survey (data from the NHANES package) and validated in
# the other half. How well will it do among US adults in 2011-12?
library(transportpred)

adjust <- ~ Age + Gender + BMI + Race1 + Education
adults <- subset(NHANES::NHANESraw, Age >= 20 & WTMEC2YR > 0)
adults <- adults[complete.cases(adults[c("Diabetes", all.vars(adjust))]), ]
earlier <- subset(adults, SurveyYr == "2009_10")
later <- subset(adults, SurveyYr == "2011_12")

model <- glm(
  Diabetes ~ Age + Gender + BMI,
  binomial,
  subset(earlier, ID %% 2 == 1)
)
design <- transport_data(
  source = subset(earlier, ID %% 2 == 0),
  target = subset(later, select = -Diabetes),
  target_weights = "WTMEC2YR"
)
print(transport_mse(model, data = design, adjust = adjust))

errors <- (later$Diabetes == "Yes") - predict(model, later, type = "response")
cat(sprintf(
  "\nHidden truth, from the target's own outcomes: %.4f\n",
  weighted.mean(errors^2, later$WTMEC2YR)
))
