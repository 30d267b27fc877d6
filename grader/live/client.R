# R's side of a live check: see helper.py. `python` and `words` are set by grader.R.

POLL_SECONDS <- 0.005
PATIENCE_SECONDS <- 300

helper <- new.env()
agent <- new.env(parent = baseenv())

# closeAllConnections() frees the pipe's number, which another connection may then take.
is_running <- function() {
  current <- tryCatch(getConnection(helper$pipe), error = function(e) NULL)
  !is.null(current) && identical(attr(current, "conn_id"), attr(helper$pipe, "conn_id"))
}

# The helper ends when its input does, so also when R ends in any way.
stop_helper <- function() {
  if (is_running()) suppressWarnings(try(close(helper$pipe), silent = TRUE))
  helper$pipe <- NULL
}

start_helper <- function(choice) {
  stop_helper()
  helper$choice <- choice
  helper$mailbox <- tempfile("grader-", tempdir(check = TRUE))
  helper$pipe <- pipe(paste(shQuote(python), "-P -m grader.live.helper"), "w")
  send(c(choice, mailbox = helper$mailbox))
}

send_line <- function(line) {
  tryCatch(
    {
      writeLines(enc2utf8(line), helper$pipe, useBytes = TRUE)
      flush(helper$pipe)
    },
    error = function(e) stop(words$stopped)
  )
}

send <- function(content) {
  send_line(as.character(jsonlite::toJSON(content, auto_unbox = TRUE, null = "null")))
}

receive <- function() {
  for (poll in seq_len(PATIENCE_SECONDS / POLL_SECONDS)) {
    if (file.exists(helper$mailbox)) {
      on.exit(unlink(helper$mailbox))
      return(jsonlite::read_json(helper$mailbox))
    }
    if (poll %% 100 == 0) send_line("") # This fails if the helper is gone.
    Sys.sleep(POLL_SECONDS)
  }
  stop(words$stopped)
}

# With the very code that takes answers out of a kernel under grading.
carry_out <- function(request) {
  if (is.null(agent$requests)) {
    for (part in c("values.R", "probe.R", "agent.R")) {
      sys.source(file.path(request$settings$agent, part), agent)
    }
    agent$requests$watch <- function(wanted) agent$state$wanted <- as.character(wanted)
  }
  agent$settings <- request$settings
  sink(nullfile())
  on.exit({
    sink()
    agent$state$sent <- list()
  })
  suppressMessages(do.call(agent$requests[[request$do]], request$arguments))
}

# Undoes what calling the student's functions did to globals. `.Random.seed` is one of them.
restore <- function(before) {
  now <- as.list(globalenv(), all.names = TRUE)
  rm(list = setdiff(names(now), names(before)), envir = globalenv())
  for (name in names(before)) {
    if (!identical(now[name], before[name])) assign(name, before[[name]], globalenv())
  }
}

check <- function(names) {
  before <- as.list(globalenv(), all.names = TRUE)
  finished <- FALSE
  on.exit({
    restore(before)
    if (!finished) stop_helper() # It would take the next check for a part of this one.
  })
  if (!is_running()) start_helper(helper$choice)
  are_names <- vapply(names, is.character, NA)
  send(if (all(are_names)) I(as.character(unlist(names))) else list(NULL))
  while ((request <- receive())$do != "show") {
    carry_out(request)
    send("done")
  }
  finished <- TRUE
  if (isTRUE(getOption("jupyter.in_kernel"))) {
    IRdisplay::publish_mimebundle(request$shown)
  } else {
    cat(request$shown[["text/plain"]], "\n", sep = "")
  }
}
