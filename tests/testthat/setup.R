# On a slow machine, a progress bar would be taken for a message.
withr::local_options(
  cli.progress_show_after = Inf,
  .local_envir = teardown_env()
)
