"""What the grader and its agent in a kernel agree on. The R agent gets these as arguments.

After every cell and every request, the agent writes `report` (JSON) to the outbox:

- `changed`, `deleted`: positions in the list of wanted names. Each changed value is in a file
  named after its position (see `wire`). A function is sent without values until it is probed.
- `error`: `name`, `text`, `library` (one that failed to load) and `lines`, as pairs of the cell's
  turn in this kernel and the line, both counted from 1.
- `variables`, after `finish`: triples of name, kind and shape.

A request is a cell of `REQUEST` and JSON, whose `do` is `start`, `finish` or `probe`. The last
reads `points` from the inbox and writes `probed`.
"""

REQUEST = "#posterior-grader "
KEEP_FIGURE = " #posterior-grader keep-figure"
"""Ends a cell whose figure the next cell may add to."""
MAX_CELL_TEXT = 20_000
"""Characters that are kept of what one cell prints."""
MAX_DISPLAY = 4 * 2**20
"""Characters of one figure or table."""
