"""Reading draws from whatever container they came in."""

from dataclasses import dataclass

import numpy as np

from grader.answers import labels as labelling
from grader.answers.axes import arrange, as_table, is_counter, is_flag
from grader.answers.unreadable import UnreadableAnswer, no_numbers
from grader.answers.values import Array, Fields, Items, Value
from grader.arrays import Floats
from grader.i18n import Message, say

_HOLDERS = ("posterior", "chain", "chains", "samples", "draws", "trace", "cadeia", "amostras")


@dataclass(frozen=True, eq=False)
class Draws:
    chains: tuple[Floats, ...]
    """Each is (draws, parameters), in sampling order. NaN is kept."""
    reading: tuple[Message, ...] = ()


def read_draws(value: Value, names: tuple[str, ...], labelled: bool = True) -> Draws:
    """Return the draws of the parameters `names`. Unless `labelled`, only their number counts."""
    draws = _read(value, names if labelled else ("",) * len(names))
    total = sum(map(len, draws.chains))
    if len(draws.chains) == 1:
        count = say("Read as one sequence of {draws:,} draws.", draws=total)
    else:
        count = say(
            "Read as {chains:,} chains with {draws:,} draws in all.",
            chains=len(draws.chains),
            draws=total,
        )
    distinct = {str(note): note for note in draws.reading}
    return Draws(draws.chains, (count, *distinct.values()))


def _read(value: Value, names: tuple[str, ...]) -> Draws:
    match value:
        case Array():
            return _from_array(value, names)
        case Fields(fields):
            return _from_record(fields, names)
        case Items(items) if parts := [item for item in items if _is_many(item)]:
            return _from_parts(parts, names)
    raise no_numbers(value)


def _is_many(value: Value) -> bool:
    """Return whether a value could hold draws, unlike an acceptance rate or a label beside them."""
    return value.values.size > 1 if isinstance(value, Array) else isinstance(value, Fields | Items)


def _from_parts(parts: list[Value], names: tuple[str, ...]) -> Draws:
    """Return the draws in several chains, or in a sampler's result beside its other records."""
    vectors = [part for part in parts if isinstance(part, Array) and part.values.ndim == 1]
    if len(vectors) == len(parts) > 1 and len({len(part.values) for part in vectors}) == 1:
        return _from_array(Array(np.array([part.values for part in vectors])), names)
    records = [part for part in vectors if len(names) > 1 or is_flag(part.values)]
    chains = [part for part in parts if part not in records] or parts
    draws = _pooled([_read(part, names) for part in chains])
    if len(chains) < len(parts):
        note = say("The parts that are only records of the chain were left out.")
        return Draws(draws.chains, (note, *draws.reading))
    return draws


def _pooled(parts: list[Draws]) -> Draws:
    chains = tuple(chain for part in parts for chain in part.chains)
    return Draws(chains, tuple(note for part in parts for note in part.reading))


def _from_array(array: Array, names: tuple[str, ...]) -> Draws:
    if array.values.size == 0:
        raise UnreadableAnswer(say("This is empty: it holds no draws."))
    if array.values.size == 1:
        raise UnreadableAnswer(say("This is a single number, where all the draws are needed."))
    values, reading = arrange(array, len(names))
    labels = array.labels if len(array.labels) == values.shape[-1] else ()
    if labels and not all(map(labelling.is_automatic, labels)):
        return _from_table(values, labels, names)
    if labels and len(names) == 1 and len(values) == 1 and not labelling.match(names, labels):
        return _from_array(Array(values[0]), names)
    if labels and len(labelling.match(names, labels)) == len(names):
        return _from_table(values, labels, names)
    columns = [i for i in range(values.shape[-1]) if not is_counter(values[0, :, i])]
    if values.shape[-1] == len(names):
        columns = list(range(len(names)))
    if len(columns) < len(names):
        raise _too_few_columns(len(columns), names)
    if len(names) < values.shape[-1]:
        used = ", ".join(str(column + 1) for column in columns[: len(names)])
        reading += (say("Only these columns were used, counting from 1: {used}.", used=used),)
    if len(names) > 1 and all(names):
        reading += (say("The columns were read as `{names}`.", names=", ".join(names)),)
    return Draws(tuple(values[..., columns[: len(names)]]), reading)


def _too_few_columns(found: int, names: tuple[str, ...]) -> UnreadableAnswer:
    return UnreadableAnswer(
        say(
            "Draws of {needed} parameters are needed, one in each column, and this holds {found}.",
            needed=len(names),
            found=found,
        )
    )


def _from_table(values: Floats, labels: tuple[str, ...], names: tuple[str, ...]) -> Draws:
    """Return the draws in `values`, which is (chain, draw, column)."""
    chains = list(values)
    free = list(range(len(labels)))
    by_chain = next((i for i in free if _numbers_chains(labels[i], values[..., i])), None)
    if by_chain is not None and len(free) > len(names):
        free.remove(by_chain)
        rows = np.concatenate(chains)
        order = np.argsort(rows[:, by_chain], kind="stable")
        chains = np.split(rows[order], np.flatnonzero(np.diff(rows[order, by_chain])) + 1)
    found = labelling.match(names, labels)
    free = [i for i in free if i not in found.values()]
    unmatched = len(names) - len(found)
    if len(free) > unmatched:
        free = [i for i in free if not is_counter(chains[0][:, i])]
    if len(free) > unmatched or found:
        free = [i for i in free if not labelling.is_bookkeeping(labels[i])]
    if len(names) == 1 and not found and free and _are_chains([labels[i] for i in free]):
        return Draws(tuple(chain[:, [i]] for chain in chains for i in free))
    columns = _choose_columns(labels, names, found, free)
    reading = tuple(
        say("Column `{label}` was read as `{name}`.", label=labels[column], name=name)
        for name, column in zip(names, columns, strict=True)
        if name and name != labels[column]
    )
    used = ", ".join(labels[column] for column in columns)
    reading = (say("Columns used: `{used}`.", used=used), *reading)
    return Draws(tuple(chain[:, columns] for chain in chains), reading)


def _choose_columns(
    labels: tuple[str, ...], names: tuple[str, ...], found: dict[str, int], free: list[int]
) -> list[int]:
    """Return the columns by label, and the rest by position if that leaves no choice."""
    unmatched = len(names) - len(found)
    if len(free) < unmatched:
        raise _too_few_columns(len(found) + len(free), names)
    if unmatched and len(free) > unmatched:
        free = [i for i in free if labelling.names_a_parameter(labels[i])]
        if len(free) != unmatched:
            raise _ambiguous(labels, names)
    rest = iter(free)
    return [found[name] if name in found else next(rest) for name in names]


def _ambiguous(labels: tuple[str, ...], names: tuple[str, ...]) -> UnreadableAnswer:
    shown = ", ".join(labels[:12])
    if not all(names):
        return UnreadableAnswer(
            say("We cannot tell which of `{labels}` to use. Keep only the draws.", labels=shown)
        )
    return UnreadableAnswer(
        say(
            "We cannot tell which of `{labels}` to use. Name the draws `{names}`.",
            labels=shown,
            names=", ".join(names),
        )
    )


def _numbers_chains(label: str, column: Floats) -> bool:
    return (
        labelling.names_a_chain(label)
        and not label[-1].isdigit()
        and bool(np.all(column == np.round(column)))
        and len(np.unique(column)) * 5 <= column.size
    )


def _are_chains(labels: list[str]) -> bool:
    return all(labelling.names_a_chain(label) or label.isdigit() for label in labels)


def _from_record(fields: dict[str, Value], names: tuple[str, ...]) -> Draws:
    fields = _spread_vectors({key: part for key, part in fields.items() if _is_many(part)}, names)
    keys = tuple(fields)
    if not fields:
        raise UnreadableAnswer(say("This is empty: it holds no draws."))
    if (table := as_table(fields)) is not None:
        return _from_array(table, names)
    found = labelling.match(names, keys)
    if len(found) < len(names):
        holders = [key for key in keys if labelling.plain(key) in _HOLDERS]
        free = [key for key in keys if not labelling.is_bookkeeping(key)] or list(keys)
        if len(holders) == 1 or (len(free) == 1 and not found):
            part = (holders or free)[0]
            draws = _read(fields[part], names)
            return Draws(draws.chains, (say("Part `{part}` was used.", part=part), *draws.reading))
        if _are_chains(free):
            return _pooled([_read(fields[key], names) for key in free])
    others = [i for i, key in enumerate(keys) if not labelling.is_bookkeeping(key)]
    chosen = _choose_columns(keys, names, found, [i for i in others if i not in found.values()])
    return _side_by_side({keys[i]: _read(fields[keys[i]], ("",)) for i in chosen}, names)


def _spread_vectors(fields: dict[str, Value], names: tuple[str, ...]) -> dict[str, Value]:
    """Return the fields with a vector `beta` spread into `beta[1]`, `beta[2]` and so on."""
    spread: dict[str, Value] = {}
    for key, part in fields.items():
        family = [name for name in names if labelling.stem(name) == labelling.plain(key)]
        if isinstance(part, Array) and len(family) > 1 and part.values.shape[-1] == len(family):
            for i, name in enumerate(family):
                spread[name] = Array(part.values[..., i], axes=part.axes[:-1])
        else:
            spread[key] = part
    return spread


def _side_by_side(parts: dict[str, Draws], names: tuple[str, ...]) -> Draws:
    if len({tuple(map(len, part.chains)) for part in parts.values()}) > 1:
        raise UnreadableAnswer(
            say(
                "`{parts}` differ in length, so their draws do not pair up.", parts=", ".join(parts)
            )
        )
    chains = zip(*(part.chains for part in parts.values()), strict=True)
    reading = tuple(
        say("Part `{part}` was read as `{name}`.", part=key, name=name)
        for key, name in zip(parts, names, strict=True)
        if name and name != key
    )
    reading = (say("Parts used: `{used}`.", used=", ".join(parts)), *reading)
    return Draws(tuple(np.hstack(columns) for columns in chains), reading)
