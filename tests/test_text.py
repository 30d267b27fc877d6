import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.text import caseless, decode, words


@given(st.text().filter(lambda text: not text.startswith("\ufeff")))
@example("b√")
@example('# coding: cp1252\n"ação"')
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_unicode_text_comes_back_as_it_was(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["João", "Água;é", "Endereço de email", "5 € – “só”", "é"])
def test_so_does_text_saved_by_windows(text):
    assert decode(text.encode("cp1252")) == text


def test_spellings_of_one_name_are_alike():
    assert caseless("JOSE\u0301") == caseless("josé") != caseless("jose")
    assert words("Conceição_DA-silva2") == ["conceicao", "da", "silva2"]
