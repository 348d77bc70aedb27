# Comparing labels as people mean them, whatever their case or spacing.

fold_label <- function(x) tolower(trimws(x, whitespace = "[\\h\\v]"))

event_key <- function(labels) {
  key <- fold_label(labels)
  replace(replace(key, key == "true", "1"), key == "false", "0")
}
