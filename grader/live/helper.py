"""The process that judges for an R session, and lives as long as that does.

Base R can pipe in one direction only. So R writes lines of JSON to our standard input, and we
answer in a file that it waits for. The first line holds the settings, and each later one the
names to check. During a check we send requests, and R acknowledges each. See `client.R`.
"""

import json
import signal
import sys
import traceback
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from grader.answers.python import MAX_NUMBERS
from grader.execute.folder import Folder
from grader.execute.installation import R_AGENT
from grader.live import showing
from grader.live.checker import Checker


class _RConnection:
    def __init__(self, lines: Iterator[Any], mailbox: Path) -> None:
        self._lines = lines
        self._mailbox = mailbox

    def send(self, **message: object) -> None:
        draft = self._mailbox.with_suffix(".draft")
        draft.write_text(json.dumps(message), encoding="ascii")
        draft.replace(self._mailbox)

    def request(self, folder: Folder, do: str, **arguments: object) -> None:
        where = {"inbox": str(folder.inbox), "outbox": str(folder.outbox), "agent": str(R_AGENT)}
        self.send(do=do, arguments=arguments, settings={**where, "max_numbers": MAX_NUMBERS})
        if next(self._lines, None) is None:
            sys.exit()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Interrupting a cell signals its children too.
    # R sends blank lines to see that we are alive.
    lines = (json.loads(line) for line in sys.stdin.buffer if line.strip())
    settings = next(lines)
    connection = _RConnection(lines, Path(settings["mailbox"]))
    checker = Checker(settings["assignment"], settings["lang"], Path(settings["folder"]))
    for names in lines:
        try:
            shown = checker.check(names, lambda folder: partial(connection.request, folder))
        except Exception:  # R would otherwise learn only that we are gone.
            shown = showing.line(traceback.format_exc())
        connection.send(do="show", shown=shown)


if __name__ == "__main__":
    main()
