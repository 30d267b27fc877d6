"""Times as people and LMSs write them, in English or Portuguese. Nothing is guessed."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from grader.text import words

_MONTHS = {
    name[:length]: number
    for year in (
        "january february march april may june july august september october november december",
        "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    )
    for number, name in enumerate(year.split(), 1)
    for length in range(3, len(name) + 1)
}
# Abbreviations with one usual meaning, which CST, BST and IST lack.
_HOURS_FROM_UTC = {
    **{"BRT": -3, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4},
    **{"MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_CLOCK = re.compile(
    r"(?<![-+\d])(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)?([-+])(\d\d?):?(\d\d)?")


def read_time(text: str) -> datetime:
    """Return the time, or raise a ValueError that says what is unclear. A date means its end."""
    text = text.strip()
    if not (clock := _CLOCK.search(text)):
        day, zone = re.split(r"\s+(?=[A-Z]\w+/|UTC|GMT|[A-Z]{3,4}$)|$", text, maxsplit=1)
        return datetime.combine(_day(day), time(23, 59, 59), _zone(zone))
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    moment = time(hour, int(clock["minute"]), int(clock["second"] or 0))
    return datetime.combine(_day(text[: clock.start()]), moment, _zone(text[clock.end() :].strip()))


def _day(text: str) -> datetime:
    numbers = [int(digits) for digits in re.findall(r"\d{1,5}", text)]
    months = [_MONTHS[word] for word in words(text) if word in _MONTHS]
    if months and len(numbers) == 2 and max(numbers) > 1000:
        return datetime(max(numbers), months[-1], min(numbers))
    if len(numbers) == 3 and numbers[0] > 1000:
        return datetime(numbers[0], numbers[1], numbers[2])
    if len(numbers) != 3 or numbers[2] < 1000:
        raise ValueError("it needs a day, a month and a four-digit year")
    month, day = sorted(numbers[:2])
    if month != day and day <= 12:
        raise ValueError("the day and the month could be either way round")
    return datetime(numbers[2], month, day)


def _zone(name: str) -> tzinfo | None:
    if not name:
        return None
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if name in _HOURS_FROM_UTC:
        return timezone(timedelta(hours=_HOURS_FROM_UTC[name]), name)
    if offset := _OFFSET.fullmatch(name):
        sign = -1 if offset[1] == "-" else 1
        return timezone(sign * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone such as America/Sao_Paulo") from None
