# Running one cell as R's console would. IRkernel's own way draws each figure twice, and takes
# time that grows with the square of what a loop prints.

MAX_FIGURES <- 50

open_figure <- function(...) {
  pattern <- sprintf("figure-%04d-%%04d.png", length(state$devices))
  grDevices::png(file.path(tempdir(check = TRUE), pattern), 7, 5, "in", res = 96)
  state$devices <- c(state$devices, grDevices::dev.cur())
}

show_figures <- function() {
  if (!length(state$devices)) return()
  for (device in intersect(state$devices, grDevices::dev.list())) grDevices::dev.off(device)
  state$devices <- NULL
  files <- list.files(tempdir(), "^figure-", full.names = TRUE)
  for (file in utils::head(files, MAX_FIGURES)) {
    if (file.size(file) < settings$max_display * 0.7) IRdisplay::display_png(file = file)
  }
  unlink(files)
}

describe_error <- function(e, line) {
  text <- substr(enc2utf8(paste(conditionMessage(e), collapse = "\n")), 1, 2000)
  call <- conditionCall(e)
  caller <- if (is.call(call) && is.name(call[[1]])) as.character(call[[1]]) else "eval"
  name <- if (caller %in% c("eval", "parse")) "Error" else sprintf("Error in %s()", caller)
  if (grepl("cannot allocate|memory exhausted|could not allocate", text)) name <- "MemoryError"
  syntax <- regmatches(text, regexec("^<text>:([0-9]+):", text))[[1]]
  missing <- regmatches(text, regexec("no package called .([[:alnum:].]+).", text))[[1]]
  list(
    name = name,
    text = sub("^<text>:[0-9:]+ ", "", text),
    lines = list(c(state$cells_run, if (length(syntax)) as.integer(syntax[2]) else line)),
    library = if (length(missing)) missing[2]
  )
}

evaluate_statements <- function(code) {
  statements <- parse(text = code, keep.source = TRUE)
  compiler::enableJIT(3)
  on.exit(compiler::enableJIT(0))
  for (index in seq_along(statements)) {
    state$line <- attr(statements, "srcref")[[index]][1]
    result <- withVisible(eval(statements[[index]], globalenv()))
    if (result$visible) eval(quote(base::print(value)), result, globalenv())
  }
}

# Returns the error that ended the cell, if any.
evaluate_cell <- function(code) {
  state$line <- 1
  tryCatch(
    withCallingHandlers(
      evaluate_statements(code),
      message = function(m) {
        cat(conditionMessage(m))
        tryInvokeRestart("muffleMessage")
      },
      warning = function(w) {
        if (getOption("warn") %in% 0:1) cat("Warning: ", conditionMessage(w), "\n", sep = "")
        if (getOption("warn") < 2) tryInvokeRestart("muffleWarning")
      }
    ),
    error = function(e) describe_error(e, state$line),
    interrupt = function(e) NULL
  )
}

run_cell <- function(code, show_text) {
  state$cells_run <- state$cells_run + 1
  printed <- file.path(tempdir(check = TRUE), "printed")
  sink(printed)
  error <- evaluate_cell(code)
  while (sink.number()) sink()
  bytes <- if (file.exists(printed)) readBin(printed, "raw", 4 * settings$max_cell_text + 4)
  unlink(printed)
  if (length(bytes)) show_text(iconv(rawToChar(bytes[bytes != 0]), "UTF-8", "UTF-8", sub = "?"))
  if (!endsWith(code, settings$keep_figure)) try(show_figures(), silent = TRUE)
  report(c(list(error = error), capture()))
}
