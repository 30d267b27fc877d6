import pytest
import typer

from grader.cli.doctor import doctor
from grader.execute import checkup
from grader.execute.confine import support
from tests.execute.notebooks import needs_confinement


@needs_confinement
def test_the_doctor_reports_kernels_protections_and_libraries(capsys):
    doctor()
    report = capsys.readouterr().out
    for subject in "Python kernel", "Confinement", "The network is closed", "Python library numpy":
        assert f"yes  {subject}" in report


@needs_confinement
def test_the_doctor_notices_a_guard_that_does_not_hold(capsys, monkeypatch):
    runner = checkup.Runner
    monkeypatch.setattr(checkup, "Runner", lambda confined: runner(confined=False))
    with pytest.raises(typer.Exit):
        doctor()
    report = capsys.readouterr().out
    assert all(f"no   {guard}" in report for guard in checkup._GUARDS)


def test_without_confinement_the_doctor_names_the_ways_forward(capsys, monkeypatch):
    monkeypatch.setattr(support, "confinement_problem", lambda: "Confinement needs Linux.")
    doctor()
    report = capsys.readouterr().out
    assert "no   Confinement" in report and "--unconfined" in report
