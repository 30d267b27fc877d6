"""Talking to the person at the terminal. Standard output is kept for results."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


def to_stderr(text: str) -> None:
    from grader.text import visible

    print(visible(text), file=sys.stderr, flush=True)


def notes_to_stderr(notes: Iterable[str]) -> None:
    for note in notes:
        to_stderr(f"Note: {note}")


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal, and nothing in a log. Call what it yields after each item."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Without a thread that redraws it, since a process with threads cannot fork safely.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.update(task, advance=1, refresh=True)
