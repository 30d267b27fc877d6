# Becoming an R kernel. The one argument is a JSON file of settings.
local(envir = new.env(parent = baseenv()), {
  settings <- jsonlite::read_json(commandArgs(trailingOnly = TRUE)[1])
  for (part in c("values.R", "probe.R", "habits.R", "agent.R")) {
    sys.source(file.path(settings$agent, part), environment())
  }
  serve()
})
