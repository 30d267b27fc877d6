"""`grader review`."""

from contextlib import suppress
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.console import notes_to_stderr, progress


def review(
    out: options.GradedFolder,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Mark written answers, override scores and confirm variable names, in a local page."""
    import webbrowser

    from grader.grading.classroom import open_stored
    from grader.review.server import ReviewServer

    with open_stored(out, options.cores()) as classroom:
        with progress("Loading", len(classroom.stored.entries)) as advance:
            record = classroom.update(advance)
        notes_to_stderr(record.notes)
        with ReviewServer(classroom, port) as server, suppress(KeyboardInterrupt):
            print(
                f"Reviewing at {server.url}\nEach mark is saved at once. Ctrl-C ends.", flush=True
            )
            if browser:
                webbrowser.open(server.url)
            server.serve_forever()
