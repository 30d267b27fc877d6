"""What a student is told when a run is cut short."""

import signal
from dataclasses import dataclass

from grader.execute.job import Limits
from grader.execute.run import RunStatus
from grader.i18n import Message, say

KILLED = -9
"""The exit status after SIGKILL, which Windows has no name for."""
FROM_OUTSIDE = (KILLED, -signal.SIGTERM)
"""How a machine that is short of memory, or its user, ends a process."""


@dataclass(frozen=True)
class Problem:
    status: RunStatus
    cell: int
    message: Message


def in_cell(fault: str, cell: int, limits: Limits, exit_status: int | None) -> Problem:
    number = cell + 1
    match fault:
        case "time":
            message = say(
                "Cell {cell} was stopped at the time limit of {seconds:g} s for the notebook. "
                "Look for a loop that never ends. If it only needs longer, your instructor can "
                "raise the limit (`--timeout`).",
                cell=number,
                seconds=limits.seconds,
            )
            return Problem("timeout", cell, message)
        case "memory":
            message = say(
                "Cell {cell} needed more than the memory limit of {megabytes:,} MB. Look for an "
                "array or list that is larger than you meant. If it is needed, your instructor "
                "can raise the limit (`--memory`).",
                cell=number,
                megabytes=limits.memory // 2**20,
            )
            return Problem("memory", cell, message)
        case "disk":
            message = say(
                "Cell {cell} filled the disk quota of {megabytes:,} MB. Save or print less.",
                cell=number,
                megabytes=limits.disk // 2**20,
            )
            return Problem("error", cell, message)
        case "processes":
            message = say(
                "Cell {cell} was stopped for starting too many processes: the limit is {limit}.",
                cell=number,
                limit=limits.processes,
            )
            return Problem("crashed", cell, message)
    return Problem("crashed", cell, _death(number, exit_status or 0))


def _death(cell: int, status: int) -> Message:
    if status >= 0:
        return say(
            "The kernel exited with status {status} in cell {cell}. Look for a call that ends "
            "the process, such as `os._exit`.",
            cell=cell,
            status=status,
        )
    if status == KILLED:
        return say(
            "The kernel was killed, or stopped answering, in cell {cell}. The usual cause is that "
            "the cell used up the machine's memory.",
            cell=cell,
        )
    names = {member.value: member.name for member in signal.Signals}
    return say(
        "The kernel crashed in cell {cell} with signal {signal}.",
        cell=cell,
        signal=f"{names[-status]} ({signal.strsignal(-status)})" if -status in names else -status,
    )


def in_function(fault: str, name: str, cell: int, seconds: float) -> Problem:
    if fault == "time":
        message = say(
            "`{name}`, from cell {cell}, had not returned after {seconds:g} s when the grader "
            "called it. Look for a loop that never ends for some arguments.",
            name=name,
            cell=cell + 1,
            seconds=seconds,
        )
        return Problem("timeout", cell, message)
    if fault == "memory":
        message = say(
            "`{name}`, from cell {cell}, passed the memory limit when the grader called it.",
            name=name,
            cell=cell + 1,
        )
        return Problem("memory", cell, message)
    message = say(
        "`{name}`, from cell {cell}, crashed the kernel when the grader called it.",
        name=name,
        cell=cell + 1,
    )
    return Problem("crashed", cell, message)


def together(problems: list[Problem]) -> Message:
    first, *rest = problems
    return (
        say("{first} {rest}", first=first.message, rest=together(rest)) if rest else first.message
    )
