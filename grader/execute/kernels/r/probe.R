# Calling a student's function at the grader's points.

MAX_WIDTH <- 100

needed_arguments <- function(f) {
  parameters <- formals(args(f))
  setdiff(names(parameters)[vapply(parameters, identical, NA, quote(expr = ))], "...")
}

# For f(a, x) or f(x, theta): an argument named after the notebook's data is given them, unless
# the plain call works. Returns a function of one point.
caller <- function(f, point) {
  needed <- needed_arguments(f)
  plain <- if (length(needed) == 1) f else function(point) do.call(f, as.list(point))
  is_data <- function(name) length(to_node(variable(name))[["numbers"]]) > length(point)
  data <- Filter(is_data, needed)
  free <- setdiff(needed, data)
  if (!length(data) || !length(free) %in% c(1, length(point))) return(plain)
  with_data <- function(point) {
    values <- if (length(free) == 1) list(point) else as.list(point)
    do.call(f, c(stats::setNames(values, free), mget(data, globalenv())))
  }
  works <- function(way) {
    tryCatch(!all(is.na(result_numbers(way(point)))), error = function(e) FALSE)
  }
  if (!works(plain) && works(with_data)) with_data else plain
}

function_node <- function(rows = list(), error = "") {
  width <- max(1L, lengths(rows))
  if (any(lengths(rows) != width)) rows <- lapply(rows, function(row) as.double(row)[1:width])
  list(is = "function", shape = c(length(rows), width), error = error, numbers = unlist(rows))
}

result_numbers <- function(result) {
  if (is.list(result)) result <- unlist(Filter(is_numbers, result))
  if (is_numbers(result)) as.double(result)[seq_len(min(length(result), MAX_WIDTH))] else numeric()
}

# `points` has one column for each call. Stops early at an interrupt, or after `seconds`.
probe_function <- function(f, points, whole_rows, seconds) {
  call <- if (whole_rows) f
  used <- function() sum(proc.time()[1:2])
  deadline <- used() + if (is.null(seconds)) Inf else seconds
  rows <- vector("list", ncol(points))
  done <- blanks <- 0
  error <- ""
  go_on <- TRUE
  # One handler serves all the calls up to the next error, since setting one up is slow.
  while (go_on) {
    go_on <- tryCatch(
      {
        while (done < length(rows) && (done %% 16 != 0 || used() < deadline)) {
          point <- points[, done + 1]
          if (is.null(call)) call <- caller(f, point)
          result <- call(point)
          blanks <- blanks + is.null(result)
          rows[[done + 1]] <- result_numbers(result)
          done <- done + 1
        }
        FALSE
      },
      error = function(e) {
        if (!nzchar(error)) error <<- conditionMessage(e)
        done <<- done + 1
        TRUE
      },
      interrupt = function(e) {
        blanks <<- 0
        FALSE
      }
    )
  }
  if (done > 0 && blanks == done) placeholder() else function_node(rows[seq_len(done)], error)
}
