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
  if (is.function(x)) return(list(name, "function", I(needed_arguments(x))))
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
    write_node("probed", suppressWarnings(probe_function(variable(name), points, whole_rows, seconds)))
    report()
  }
)

describe_error <- function(e, line) {
  text <- substr(enc2utf8(paste(conditionMessage(e), collapse = "\n")), 1, 2000)
  call <- conditionCall(e)
  name <- if (is.call(call) && is.name(call[[1]])) as.character(call[[1]]) else "eval"
  syntax <- regmatches(text, regexec("^<text>:([0-9]+):", text))[[1]]
  if (length(syntax)) line <- as.integer(syntax[2])
  missing <- regmatches(text, regexec("no package called .([[:alnum:].]+).", text))[[1]]
  out_of_memory <- grepl("cannot allocate|memory exhausted|could not allocate", text)
  own <- !name %in% c("eval", "parse") && !length(syntax)
  list(
    name = if (out_of_memory) "MemoryError" else if (own) sprintf("Error in %s()", name) else "Error",
    text = sub("^<text>:[0-9:]+ ", "", text),
    lines = list(c(state$cells_run, line)),
    library = if (length(missing)) missing[2]
  )
}

compiled <- function(work) {
  compiler::enableJIT(3)
  on.exit(compiler::enableJIT(0))
  work
}

run_cell <- function(code, handler, ...) {
  state$cells_run <- state$cells_run + 1
  error <- NULL
  line <- next_line <- 1
  room <- settings$max_cell_text + 1
  capped <- function(show) {
    force(show)
    function(x) {
      text <- if (is.character(x)) x else conditionMessage(x)
      if (room > 0) show(if (is.character(x)) substr(x, 1, room) else x)
      room <<- room - sum(nchar(text, "bytes"))
    }
  }
  for (kind in c("text", "message", "warning")) handler[[kind]] <- capped(handler[[kind]])
  handler$source <- function(source, ...) {
    line <<- next_line
    next_line <<- line + sum(charToRaw(paste(source$src, collapse = "")) == as.raw(10))
  }
  handler$error <- function(e) error <<- describe_error(e, line)
  tryCatch(
    compiled(evaluate::evaluate(code, output_handler = handler, ...)),
    error = handler$error,
    interrupt = function(e) NULL
  )
  report(c(list(error = error), capture()))
}

# Stands in for the function through which IRkernel runs code.
evaluate <- function(input, output_handler, ...) {
  if (identical(input, "stop()")) return() # IRkernel measuring the stack for its own tracebacks.
  if (!startsWith(input, settings$request)) return(run_cell(input, output_handler, ...))
  request <- jsonlite::fromJSON(substring(input, nchar(settings$request) + 1))
  do.call(requests[[request$do]], request[names(request) != "do"])
}

serve <- function() {
  options(
    jupyter.rich_display = FALSE, jupyter.plot_mimetypes = "image/png",
    repr.plot.width = 7, repr.plot.height = 5, repr.plot.res = 96, max.print = 2000
  )
  kernel <- IRkernel:::Kernel$new(connection_file = settings$connection_file)
  assign("evaluate", evaluate, envir = as.environment(kernel$executor))
  kernel$executor$handle_stdin <- no_keyboard
  options(crayon.enabled = FALSE)
  attach(habits, name = "grading", warn.conflicts = FALSE)
  sink(file(nullfile(), "w"), type = "message") # The log is only for a failure to start.
  kernel$run()
}
