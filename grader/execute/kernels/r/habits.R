# Lines that work in a student's RStudio, and should do no harm here. These functions are put on
# the search path, ahead of R's own.

do_nothing <- function(...) invisible()
skip_installing <- function(...) message("Skipped: nothing is installed during grading.")
no_keyboard <- function(...) stop("Nobody can type an answer during grading.", call. = FALSE)
end_cell <- function(...) stop("quit() ends this cell.", call. = FALSE)

# A fresh stream for code that asks for one, yet the same on every run.
reseed <- function(...) {
  state$seed <- (state$seed + 1) %% .Machine$integer.max
  base::set.seed(state$seed, ...)
}

# rm(list = ls(all = TRUE)) also removes the random state, which R would renew from the clock.
remove_variables <- function(...) {
  call <- sys.call()
  call[[1]] <- base::rm
  eval(call, parent.frame())
  if (!exists(".Random.seed", globalenv(), inherits = FALSE)) reseed()
  invisible()
}

habits <- list(
  install.packages = skip_installing, update.packages = skip_installing,
  remove.packages = skip_installing,
  readline = no_keyboard, quit = end_cell, q = end_cell,
  rm = remove_variables, remove = remove_variables,
  View = do_nothing, x11 = do_nothing, X11 = do_nothing, windows = do_nothing,
  win.graph = do_nothing, quartz = do_nothing,
  grader.use = do_nothing, grader.check = do_nothing, # The starter's self-checks.
  dev.off = function(...) if (grDevices::dev.cur() > 1) invisible(grDevices::dev.off(...)),
  set.seed = function(seed, ...) if (is.null(seed)) reseed(...) else base::set.seed(seed, ...),
  # `dir` often comes from rstudioapi, which fails outside RStudio.
  setwd = function(dir) {
    here <- tryCatch(dir.exists(dir), error = function(e) FALSE)
    if (isTRUE(here)) base::setwd(dir) else invisible(getwd())
  },
  file.choose = function(...) {
    tables <- list.files(settings$work, "[.](csv|tsv|txt|dat)$", ignore.case = TRUE)
    if ("data.csv" %in% tables) tables <- "data.csv"
    if (length(tables) != 1) stop("Name the file: nobody can choose one here.", call. = FALSE)
    file.path(settings$work, tables)
  }
)
