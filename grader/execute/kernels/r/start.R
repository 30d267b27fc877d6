# Becoming an R kernel. The one argument is a JSON file of settings.
local(envir = new.env(parent = baseenv()), {
  # Compiling the kernel's own code would take longer than running it. Cells are compiled.
  compiler::enableJIT(0)
  settings <- jsonlite::read_json(commandArgs(trailingOnly = TRUE)[1])
  for (part in c("values.R", "probe.R", "habits.R", "cell.R", "agent.R")) {
    sys.source(file.path(settings$agent, part), environment())
  }
  serve()
})
