import string
from pathlib import Path

import pytest
from babel.messages import extract, frontend, pofile

import grader
from grader.i18n import DEFAULT_LOCALE, locales, say

PACKAGE = Path(grader.__file__).parent


@pytest.fixture(scope="module")
def templates():
    with (PACKAGE / "i18n/babel.cfg").open(encoding="utf-8") as mapping:
        methods, options = frontend.parse_mapping_cfg(mapping)
    found = extract.extract_from_dir(PACKAGE, methods, options, keywords={"say": None})
    return {message for _, _, message, _, _ in found}


def fields(template):
    return sorted((name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name)


@pytest.mark.filterwarnings("ignore:.*f-string")
@pytest.mark.parametrize("lang", sorted(set(locales()) - {DEFAULT_LOCALE}))
def test_a_catalogue_translates_every_message_and_keeps_its_values(lang, templates):
    with (PACKAGE / f"i18n/{lang}.po").open("rb") as file:
        entries = [entry for entry in pofile.read_po(file) if entry.id and not entry.fuzzy]
    assert {entry.id for entry in entries if entry.string} == templates
    for entry in entries:
        assert fields(entry.string) == fields(entry.id), entry.id


def test_numbers_follow_the_language_and_text_is_left_alone():
    message = say("{size:,} {share:.1%} {code}", size=12000, share=0.125, code="np.mean({x}, 0)")
    assert message.text() == "12,000 12.5% np.mean({x}, 0)"
    assert message.text("pt-BR") == "12.000 12,5% np.mean({x}, 0)"
