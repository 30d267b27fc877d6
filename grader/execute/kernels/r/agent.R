# Carries out the grader's requests, and reports after each cell: see ../protocol.py.
# It lives in an environment under base R, so nothing that a student defines can reach into it.

MAX_VARIABLES <- 500

state <- new.env()
state$sent <- list()
state$cells_run <- 0

report <- function(content = list(error = NULL)) write_out("report", content)

# Only the global environment: `comment`, for one, is also a function of base R.
is_defined <- function(name) exists(name, globalenv(), inherits = FALSE)
variable <- function(name) tryCatch(globalenv()[[name]], error = function(e) NULL)

# Holding a value makes R copy it on change, so identical() also sees assignment into it.
capture <- function() {
  changed <- deleted <- integer()
  for (index in seq_along(state$wanted)) {
    name <- state$wanted[index]
    now <- if (is_defined(name)) list(variable(name))
    if (identical(now, state$sent[[name]])) next
    if (is.null(now)) {
      deleted <- c(deleted, index - 1)
    } else {
      write_node(index - 1, if (is.function(now[[1]])) function_node() else to_node(now[[1]]))
      changed <- c(changed, index - 1)
    }
    state$sent[[name]] <- now
  }
  list(changed = I(changed), deleted = I(deleted))
}

describe <- function(name) {
  x <- variable(name)
  if (is.function(x)) return(list(name, "function", I(length(needed_arguments(x)))))
  if (is_numbers(x) && length(x) > 1) {
    return(list(name, "numbers", I(if (is.null(dim(x))) length(x) else dim(x))))
  }
  node <- to_node(x)
  kind <- switch(node$is, array = "numbers", text = "text", "other")
  list(name, kind, I(as.integer(node[["shape"]])))
}

requests <- list(
  start = function(seed, wanted) {
    state$wanted <- as.character(wanted)
    state$seed <- seed
    reseed()
    setwd(settings$work)
    report()
  },
  finish = function() {
    names <- utils::head(ls(globalenv()), MAX_VARIABLES)
    report(c(list(variables = lapply(names, describe)), capture()))
  },
  probe = function(name, width, whole_rows, seconds = NULL) {
    path <- file.path(settings$inbox, "points")
    points <- matrix(readBin(path, "double", file.size(path) / 8, endian = "little"), width)
    node <- suppressWarnings(probe_function(variable(name), points, whole_rows, seconds))
    write_node("probed", node)
    report()
  }
)

# Stands in for the function through which IRkernel runs code.
evaluate <- function(input, output_handler, ...) {
  if (identical(input, "stop()")) return() # IRkernel measuring the stack for its own tracebacks.
  if (!startsWith(input, settings$request)) return(run_cell(input, output_handler$text))
  request <- jsonlite::fromJSON(substring(input, nchar(settings$request) + 1))
  do.call(requests[[request$do]], request[names(request) != "do"])
}

serve <- function() {
  kernel <- IRkernel:::Kernel$new(connection_file = settings$connection_file)
  assign("evaluate", evaluate, envir = as.environment(kernel$executor))
  kernel$executor$handle_stdin <- no_keyboard
  options(crayon.enabled = FALSE, device = open_figure, max.print = 2000)
  attach(habits, name = "grading", warn.conflicts = FALSE)
  sink(file(nullfile(), "w"), type = "message") # The log is only for a failure to start.
  kernel$run()
}
