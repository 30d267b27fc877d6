"""Matching the labels that students give their columns to a question's names."""

import re
import unicodedata
from collections.abc import Sequence

_INDEXED = re.compile(r"(.+?)[\[._]?(\d+)\]?")
_AUTOMATIC = re.compile(r"(v|x|var|column)?\d*")
_CHAIN = re.compile(r"(chain|walker|cadeia|run)(id)?\d*")
_BOOKKEEPING = re.compile(
    r"i|n|t|id|index|unnamed\d*|it|iter.*|step|passo|draw|lp|ll|lnp.*|log(p|l|v|dens|targ).*"
    r"|.*(accept|aceit|reject|propos|dist|diff|summary|sumario|resumo).*|sim.*|.*sim|keep"
)
_PARAMETER = re.compile(
    r"(theta|param(eter|etro)?|value|valor|sample|current|rate|lambda|taxa)s?\d*"
)
_SYNONYMS = {
    "alpha": ("a",),
    "beta": ("b",),
    "mu": ("m", "mean", "media"),
    "sigma": ("s", "sd", "std", "dp"),
}


def plain(label: str) -> str:
    """Return a label without case, accents or punctuation, and with Greek letters spelt out."""
    letters = []
    for letter in unicodedata.normalize("NFKD", label.lower()):
        name = unicodedata.name(letter, "")
        greek = name.startswith("GREEK SMALL LETTER")
        letters.append(name.split()[-1].lower().replace("lamda", "lambda") if greek else letter)
    return re.sub("[^a-z0-9]", "", "".join(letters)).replace("alfa", "alpha")


def stem(label: str) -> str:
    """Return a label without its index: `beta` for `beta[2]`, `beta.2` and `beta_2`."""
    indexed = _INDEXED.fullmatch(label)
    return plain(indexed[1] if indexed else label)


def match(names: Sequence[str], labels: Sequence[str]) -> dict[str, int]:
    """Return the position among `labels` of each name that is there."""
    plain_labels = [plain(label) for label in labels]
    found = {}
    for name in names:
        family = [other for other in names if stem(other) == stem(name)]
        relatives = [i for i, label in enumerate(labels) if stem(label) == stem(name)]
        if len(family) == len(relatives) > 1 and _counts_from_zero(labels, relatives, family):
            found[name] = relatives[family.index(name)]
        elif name in labels:
            found[name] = labels.index(name)
        elif plain(name) and plain(name) in plain_labels:
            found[name] = plain_labels.index(plain(name))
        elif len(holders := _holding(name, names, labels)) == 1:
            found[name] = holders[0]
    if len(found) < len(names) and len(names) > 1:
        # One synonym may be chance. A whole set of them is not.
        symbols = [_symbol(label) for label in plain_labels]
        wanted = {_symbol(plain(name)): name for name in names}
        if len(wanted) == len(names) and all(symbols.count(symbol) == 1 for symbol in wanted):
            return {name: symbols.index(symbol) for symbol, name in wanted.items()}
    return found


def _symbol(label: str) -> str:
    return next((symbol for symbol, others in _SYNONYMS.items() if label in others), label)


def _counts_from_zero(labels: Sequence[str], relatives: list[int], family: list[str]) -> bool:
    """Return whether the labels count from 0, so that ArviZ's `beta[0]` is Stan's `beta[1]`."""
    return {plain(labels[i]) for i in relatives} != {plain(name) for name in family}


def _holding(name: str, names: Sequence[str], labels: Sequence[str]) -> list[int]:
    """Return the positions of labels such as `mu_draws`, in which only this name is a word."""
    words = [{plain(word) for word in re.split(r"[\W_]+", label)} for label in labels]
    others = {plain(other) for other in names if other != name}
    return [
        i
        for i, label in enumerate(labels)
        if plain(name) in words[i] and not words[i] & others and not is_bookkeeping(label)
    ]


def is_automatic(label: str) -> bool:
    """Return whether a library made the label up, as it does `0`, `V1` or `var1`."""
    return bool(_AUTOMATIC.fullmatch(plain(label)))


def names_a_chain(label: str) -> bool:
    return bool(_CHAIN.fullmatch(plain(label)))


def names_a_parameter(label: str) -> bool:
    """Return whether people give this label to the draws of any parameter."""
    return bool(_PARAMETER.fullmatch(plain(label)))


def is_bookkeeping(label: str) -> bool:
    """Return whether the label is that of a counter, a log density or a distance."""
    return bool(_BOOKKEEPING.fullmatch(plain(label)))
