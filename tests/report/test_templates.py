import pytest

from grader.errors import GraderError
from grader.report.pages import Pages
from tests.report.samples import exponential, graded


def test_an_override_can_change_one_block_of_our_template(tmp_path):
    override = (
        '{% extends "default/student.html" %}'
        "{% block footer %}Até {{ feedback.name }}{% endblock %}"
    )
    (tmp_path / "student.html").write_text(override, encoding="utf-8-sig")
    page = Pages(exponential(), "en", templates=tmp_path).student(graded(name="<b>"))
    assert page.startswith("<!doctype html>")
    assert "<footer>Até &lt;b&gt;</footer>" in page


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"fine\n{% if %}", r"student\.html, line 2: TemplateSyntaxError"),
        (b"{{ 1|nope }}", r"student\.html, line 1: .*nope"),
        (b"\n", r"student\.html is empty"),
        (b"caf\xe9", r"student\.html cannot be read.*UTF-8"),
    ],
)
def test_a_template_that_cannot_be_loaded_fails_before_any_grading(tmp_path, content, complaint):
    (tmp_path / "student.html").write_bytes(content)
    with pytest.raises(GraderError, match=complaint):
        Pages(exponential(), "en", templates=tmp_path)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("\n{{ feedback.grade }}", r"student\.html, line 2: .*no attribute 'grade'"),
        ('{% include "gone.html" %}', r"student\.html, line 1: TemplateNotFound: .*gone\.html"),
        ('{% extends "student.html" %}', "default/NAME"),
    ],
)
def test_a_template_that_fails_on_use_is_named_with_its_line(tmp_path, content, complaint):
    (tmp_path / "student.html").write_text(content)
    with pytest.raises(GraderError, match=complaint):
        Pages(exponential(), "en", templates=tmp_path).student(graded())


def test_a_folder_that_overrides_nothing_is_an_error(tmp_path):
    (tmp_path / "studnet.html").write_text("")
    with pytest.raises(GraderError, match=r"student\.html"):
        Pages(exponential(), "en", templates=tmp_path)
