# R objects as the nodes of grader/execute/wire.py. A node keeps its numbers in `numbers`.

MAX_DEPTH <- 6
MAX_PARTS <- 2000

placeholder <- function() list(is = "placeholder")
opaque <- function(x) list(is = "opaque", type = class(x)[1])
oversized <- function(size) list(is = "oversized", size = size, limit = settings$max_numbers)

# R runs through the first axis fastest, and the wire through the last.
array_node <- function(x, shape, labels = NULL, axes = NULL) {
  if (length(x) > settings$max_numbers) return(oversized(length(x)))
  numbers <- as.double(unclass(x))
  if (length(shape) > 1) numbers <- as.vector(aperm(array(numbers, shape)))
  labels[is.na(labels)] <- ""
  list(
    is = "array", shape = I(as.integer(shape)), labels = I(as.character(labels)),
    axes = I(as.character(axes)), numbers = numbers
  )
}

is_numbers <- function(x) !is.factor(x) && (is.numeric(unclass(x)) || is.logical(x))

to_node <- function(x) tryCatch(convert(x, MAX_DEPTH), error = function(e) opaque(x))

convert <- function(x, depth) {
  if (is.null(x)) return(placeholder())
  if (depth == 0) stop("nested too deeply")
  if (is.factor(x) && all(grepl("^-?[0-9.]+$|^TRUE$|^FALSE$", levels(x)))) {
    x <- utils::type.convert(as.character(x), as.is = TRUE) # The levels, never their codes.
  }
  if (is.character(x)) return(list(is = "text", text = enc2utf8(paste(x, collapse = "\n"))))
  if (inherits(x, "mcmc.list")) return(from_chains(lapply(x, as_columns)))
  if (inherits(x, "stanfit")) return(convert(as.array(x), depth - 1))
  if (inherits(x, "CmdStanFit")) return(convert(x$draws(), depth - 1))
  if (inherits(x, c("draws_matrix", "draws_list", "draws_rvars"))) x <- posterior::as_draws_array(x)
  if (is.data.frame(x)) return(from_table(x))
  if (is_numbers(x)) return(from_numbers(x))
  if (is.list(x)) return(from_list(unclass(x), depth - 1))
  opaque(x)
}

from_numbers <- function(x) {
  shape <- dim(x)
  if (length(shape) < 2) {
    labels <- if (length(x) <= MAX_PARTS) names(x)
    return(array_node(x, if (length(x) != 1 || length(labels)) length(x), labels))
  }
  roles <- sub("s$", "", names(dimnames(x))[1:2])
  axes <- if (length(shape) == 3 && identical(roles, c("iteration", "chain"))) {
    c("draw", "chain", "parameter")
  }
  if (length(shape) == 2 && is.null(colnames(x)) && !is.null(rownames(x)) && nrow(x) < ncol(x)) {
    x <- t(unclass(x)) # As rbind(mu, sigma) makes: the labels go on the last axis.
  }
  array_node(x, dim(x), dimnames(x)[[length(shape)]], axes)
}

as_columns <- function(chain) {
  matrix(unclass(chain), NROW(chain), dimnames = list(NULL, colnames(chain)))
}

from_chains <- function(chains) {
  first <- chains[[1]]
  stacked <- aperm(array(unlist(chains), c(dim(first), length(chains))), c(3, 1, 2))
  array_node(stacked, dim(stacked), colnames(first), c("chain", "draw", "parameter"))
}

from_table <- function(table) {
  columns <- unclass(table)
  for (name in grep("^[.]?(chain|walker)$", names(columns), ignore.case = TRUE, value = TRUE)) {
    if (!is_numbers(columns[[name]])) columns[[name]] <- as.integer(factor(columns[[name]]))
  }
  columns <- Filter(function(x) is_numbers(x) && length(x) == nrow(table), columns)
  if (!length(columns)) return(opaque(table))
  array_node(unlist(columns, use.names = FALSE), c(nrow(table), length(columns)), names(columns))
}

from_list <- function(x, depth) {
  if (!length(x)) return(array_node(numeric(), 0))
  if (all(vapply(x, is.null, NA))) return(placeholder())
  named <- !is.null(names(x)) && all(nzchar(names(x))) && !anyDuplicated(names(x))
  if (all(vapply(x, function(item) is_numbers(item) && length(dim(item)) < 2, NA))) {
    sizes <- unique(lengths(x))
    numbers <- unlist(x, use.names = FALSE)
    if (identical(sizes, 1L)) return(array_node(numbers, length(x), if (named) names(x)))
    if (length(sizes) == 1 && !named) {
      rows <- matrix(numbers, ncol = sizes, byrow = TRUE)
      return(array_node(rows, dim(rows), names(x[[1]])))
    }
  }
  if (length(x) > MAX_PARTS) return(opaque(x))
  parts <- unname(lapply(x, convert, depth))
  size <- length(numbers_of(list(parts = parts)))
  if (size > settings$max_numbers) return(oversized(size))
  list(is = if (named) "record" else "items", names = I(as.character(names(x))), parts = parts)
}

numbers_of <- function(node) c(node[["numbers"]], unlist(lapply(node[["parts"]], numbers_of)))

without_numbers <- function(node) {
  node[["numbers"]] <- NULL
  if (!is.null(node[["parts"]])) node$parts <- lapply(node$parts, without_numbers)
  node
}

write_out <- function(name, header, numbers = NULL) {
  file <- file(file.path(settings$outbox, name), "wb")
  on.exit(close(file))
  json <- jsonlite::toJSON(header, auto_unbox = TRUE, null = "null", digits = NA)
  writeBin(c(charToRaw(enc2utf8(json)), as.raw(10)), file)
  writeBin(as.double(numbers), file, endian = "little")
}

write_node <- function(name, node) write_out(name, without_numbers(node), numbers_of(node))
