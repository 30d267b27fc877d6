from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.times import read_time


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Friday, 5 March 2027, 11:59 PM", "2027-03-05T23:59:00"),
        ("Friday, March 5, 2027, 12:05\u202fAM", "2027-03-05T00:05:00"),
        ("sexta-feira, 5 mar. 2027, 23:59", "2027-03-05T23:59:00"),
        ("terça, 2 de fevereiro de 2027 às 9h30", "2027-02-02T09:30:00"),
        ("25/03/2027 10:00", "2027-03-25T10:00:00"),
        ("2027-03-05", "2027-03-05T23:59:59"),
        ("2027-03-05 BRT", "2027-03-05T23:59:59-03:00"),
        ("2027-03-05T23:59Z", "2027-03-05T23:59:00+00:00"),
        ("2027-03-05 23:59 UTC-3", "2027-03-05T23:59:00-03:00"),
        ("2027-03-05 23:59:01.5 PST", "2027-03-05T23:59:01-08:00"),
        ("2027-07-05 23:59 Europe/Lisbon", "2027-07-05T23:59:00+01:00"),
    ],
)
def test_times_are_read_as_people_and_moodle_write_them(text, expected):
    assert read_time(text).isoformat() == expected


@pytest.mark.parametrize(
    "text",
    [
        *("-", "05/03/2027 10:00", "5 March", "25/03/27", "2027-02-30", "2027-03-05 -03:00"),
        *("2027-03-05 10:00 IST", "2027-03-05 10:00 America", "martes, 5 de enero de 2027, 10:00"),
    ],
)
def test_nothing_is_guessed(text):
    with pytest.raises(ValueError, match=r"\w"):
        read_time(text)


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f", "%A, %d %B %Y, %I:%M:%S %p", "%b %d %Y %H:%M:%S"]),
)
def test_any_time_comes_back(moment, form):
    assert read_time(moment.strftime(form)) == moment.replace(microsecond=0)
