# Gives R the functions grader.use() and grader.check(), by finding posterior-grader on this
# machine. Keep it beside your notebook. You need not hand it in.

if (Sys.getenv("POSTERIOR_GRADER") != "grading") local(envir = new.env(parent = baseenv()), {
  words <- list(
    not_installed = "@NOT_INSTALLED@",
    no_jsonlite = "@NO_JSONLITE@",
    stopped = "@STOPPED@"
  )
  known_python <- "@PYTHON@"
  choice <- list(assignment = NULL, lang = "en", folder = getwd())
  client <- NULL

  # RStudio does not always have the PATH of a terminal, so the usual places are tried too.
  commands <- function() {
    home <- Sys.getenv("USERPROFILE", Sys.getenv("HOME"))
    places <- c(
      file.path(choice$folder, ".venv", c("bin/grader", "Scripts/grader.exe")),
      Sys.which("grader"),
      file.path(home, ".local", "bin", c("grader", "grader.exe"))
    )
    as_module <- function(python) c(python, "-P", "-m", "grader")
    c(
      as.list(path.expand(as.character(getOption("grader.command")))),
      list(as_module(known_python)),
      as.list(places),
      lapply(Sys.which(c("python3", "python", "py")), as_module)
    )
  }

  # The rest of the R code comes from the installed grader, so that the two always agree.
  connect <- function() {
    if (!requireNamespace("jsonlite", quietly = TRUE)) stop(words$no_jsonlite)
    for (command in Filter(function(command) file.exists(command[1]), commands())) {
      said <- tryCatch(
        system2(command[1], c(command[-1], "r-client"), stdout = TRUE, stderr = FALSE),
        condition = function(e) ""
      )
      if (isTRUE(startsWith(said[1], '{"client"'))) {
        found <- jsonlite::fromJSON(said[1])
        client <<- list2env(list(python = found$python, words = words), parent = baseenv())
        sys.source(found$client, client)
        return(client$start_helper(choice))
      }
    }
    stop(words$not_installed)
  }

  # A check must never stop "Run all" or knitting.
  gently <- function(work) {
    tryCatch(work, error = function(e) message(conditionMessage(e)))
    invisible()
  }

  functions <- list(
    grader.use = function(assignment, lang = "en") {
      choice <<- list(assignment = assignment, lang = lang, folder = getwd())
      gently(if (is.null(client)) connect() else client$start_helper(choice))
    },
    grader.check = function(...) {
      gently({
        if (is.null(client)) connect()
        client$check(list(...))
      })
    },
    .grader_stop = function() if (!is.null(client)) client$stop_helper()
  )

  # On the search path, they survive rm(list = ls()) and stay out of the list of variables.
  if (exists(".grader_stop", globalenv())) get(".grader_stop", globalenv())()
  while ("posterior-grader" %in% search()) detach("posterior-grader")
  attach(functions, name = "posterior-grader", warn.conflicts = FALSE)
})
