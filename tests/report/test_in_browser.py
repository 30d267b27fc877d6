import base64
import io

import numpy as np
import pytest
from matplotlib.image import imsave

from grader.answers.values import Text
from grader.execute.run import CellError, Output
from grader.i18n import say
from grader.report.cohort import outline_of
from grader.report.inline import judgement_html
from grader.report.pages import Pages
from tests.report.samples import (
    class_record,
    code,
    exponential,
    graded,
    unreadable,
    with_question,
    with_record,
)

PHONE = {"viewport": {"width": 360, "height": 740}}
UNFOLD = "document.querySelectorAll('details').forEach(one => one.open = true)"
MARKUP = '"></title></pre></svg><img src=x.png onerror=window.ran=1><script>window.ran=1</script>'
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30" onload="top.ran=1">'
    '<script>top.ran=1</script><image href="x.png"/></svg>'
)
CONTRASTS = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (one) =>
    one ? [...behind(one.parentElement), getComputedStyle(one).backgroundColor] : ["white"];
  return [...document.querySelectorAll("main *")]
    .filter((one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((one) => {
      const ratio = luminance([getComputedStyle(one).color]) / luminance(behind(one));
      return [Math.max(ratio, 1 / ratio), one.outerHTML.slice(0, 80)];
    });
}"""


def write_class(folder, everyone, **fields):
    pages = Pages(exponential(), "en")
    (folder / "feedback").mkdir()
    for one in everyone:
        page = folder / "feedback" / f"{one.record.id}.html"
        page.write_text(pages.student(one), encoding="utf-8")
    outlines = {one.record.id: outline_of(one, exponential()) for one in everyone}
    index = pages.overview(class_record(everyone, **fields), outlines)
    (folder / "index.html").write_text(index, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    everyone = [
        graded("sample-10", seed=1),
        graded("amostra #2 100%", name="Amostra Três", seed=2, mistake="rate-as-scale"),
        graded("sample-9", seed=3, size=400),
        unreadable("sample-empty", say("The file is empty.")),
    ]
    return write_class(tmp_path_factory.mktemp("class"), everyone)


@pytest.fixture(scope="module")
def unruly(tmp_path_factory):
    """A class of one, with markup and a very long word wherever a student's text can go."""
    text, png = f"{MARKUP} {'w' * 150}", io.BytesIO()
    imsave(png, np.eye(900), format="png")
    outputs = (
        Output(0, "text/plain", text),
        Output(0, "text/html", text),
        Output(0, "image/svg+xml", SVG),
        Output(0, "image/png", base64.b64encode(png.getvalue()).decode()),
        Output(1, "image/png", MARKUP),
    )
    one = graded(
        name=text,
        notebook=code(text, "a_mle = 1"),
        change={"comment": Text(f"{text} ![](x.png) $\\text{{{MARKUP}}}$"), "a_mle": None},
        run={"outputs": outputs, "errors": (CellError(1, text, text, ((0, 1),)),)},
    )
    one = with_question(one, "a_mle", comment=text, flags=(text,), candidates=(text,))
    one = with_record(one, notes=(text,))
    return write_class(tmp_path_factory.mktemp("unruly"), [one], absent=(text,), notes=(text,))


@pytest.mark.parametrize("name", ["index.html", "feedback/sample-01.html"])
def test_a_students_text_stays_text_even_without_the_security_policy(open_page, unruly, name):
    visit = open_page(unruly / name, bypass_csp=True, **PHONE)
    visit.page.evaluate(UNFOLD)
    assert visit.page.evaluate("window.ran") is None
    assert visit.requests == [(unruly / name).as_uri()]
    assert visit.page.locator("script").count() == (name == "index.html")
    assert visit.page.inner_text("main").count(MARKUP) >= 5
    assert visit.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_students_figures_are_shown(open_page, unruly):
    page = open_page(unruly / "feedback/sample-01.html").page
    widths = page.locator(".cell img").evaluate_all("all => all.map(one => one.naturalWidth)")
    assert widths[:2] == [30, 900]


@pytest.mark.parametrize("name", ["index.html", "feedback/sample-10.html"])
def test_the_security_policy_blocks_any_other_script(open_page, out, tmp_path, name):
    page = (out / name).read_text(encoding="utf-8")
    added = page.replace("<main>", "<main><script>window.ran=1</script>")
    (tmp_path / "page.html").write_text(added, encoding="utf-8")
    visit = open_page(tmp_path / "page.html")
    assert visit.page.evaluate("window.ran") is None
    assert "Content Security Policy" in visit.problems[0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", ["index.html", "feedback/amostra #2 100%.html"])
def test_pages_fit_a_phone_and_all_their_text_is_legible(open_page, out, name, scheme):
    visit = open_page(out / name, color_scheme=scheme, **PHONE)
    visit.page.evaluate(UNFOLD)
    assert visit.problems == []
    assert visit.page.evaluate("document.documentElement.scrollWidth") == 360
    assert [element for ratio, element in visit.page.evaluate(CONTRASTS) if ratio < 4.5] == []
    paper = visit.page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(paper[4:].split(",")[0]) < 128) == (scheme == "dark")


def test_the_students_page_unfolds_without_scripts(open_page, out):
    page = open_page(out / "feedback/sample-10.html", java_script_enabled=False).page
    picture = page.locator("#q-chain_uniform").get_by_role("img", name="over the reference")
    assert not picture.is_visible()
    page.click("#q-chain_uniform > summary")
    assert picture.is_visible()


def test_print_is_dark_on_white_and_shows_the_written_answer(open_page, out):
    page = open_page(out / "feedback/sample-10.html", color_scheme="dark").page
    answer = page.locator("#q-comment .theirs")
    assert not answer.evaluate("one => one.checkVisibility()")
    page.emulate_media(media="print")
    assert answer.evaluate("one => one.checkVisibility()")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(27, 34, 48)"


def test_the_grid_sorts_filters_and_links(open_page, out):
    page = open_page(out / "index.html").page
    names = page.locator("#grid tbody tr:visible th a").all_inner_texts
    page.get_by_role("button", name="Student").click()
    assert names() == ["Amostra Três", "sample-9", "sample-10", "sample-empty"]
    for _ in range(2):
        page.get_by_role("button", name="Score").click()
    assert names() == ["sample-10", "sample-9", "Amostra Três", "sample-empty"]
    page.select_option("#status", "inconclusive")
    assert names() == ["sample-9"]
    page.select_option("#question", label="log_likelihood")
    assert names() == []
    page.select_option("#status", "")
    page.fill("#search", "tres")
    assert names() == ["Amostra Três"]
    page.locator("#grid tbody tr:visible td a").nth(2).click()
    page.wait_for_selector("#q-chain_uniform[open] > :target", timeout=5000)


def test_a_fragment_draws_itself_and_leaves_the_notebook_around_it_alone(open_page, tmp_path):
    judgement = graded(mistake="rate-as-scale").judgements["chain_uniform"]
    fragment = judgement_html("chain_uniform", judgement, exponential())
    host = (
        '<!doctype html><meta charset=utf-8><table class="card"><tr><td><code class="sign fail">x'
    )
    styles = """() => ["body", "table", "td", "code"].map((tag) => {
      const style = getComputedStyle(document.querySelector(tag));
      return [style.font, style.color, style.background, style.padding, style.display];
    })"""
    seen = []
    for name, added in (("before.html", ""), ("after.html", fragment)):
        (tmp_path / name).write_text(f"{host}</code></table>{added}", encoding="utf-8")
        page = open_page(tmp_path / name).page
        seen.append(page.evaluate(styles))
    assert seen[0] == seen[1]
    assert "The rate was used as a scale" in page.inner_text(".pg")
    assert page.locator(".pg .canvas > svg").first.bounding_box()["height"] == 140
