"""Values as bytes: one line of JSON, then the numbers of its arrays as little-endian float64.

Kernels write this form and stored runs keep it. Reading trusts nothing in it.
"""

import json
import math
from typing import Any

import numpy as np

from grader.answers.values import (
    Array,
    Fields,
    Function,
    Items,
    Opaque,
    Oversized,
    Placeholder,
    Text,
    Value,
)
from grader.arrays import Floats

MAX_HEADER = 16 * 2**20
"""Bytes of JSON that a kernel may send at once."""
_MAX_DEPTH = 16
_FLOAT = np.dtype("<f8")


class Packer:
    """Turns values into JSON nodes and sets their numbers aside."""

    def __init__(self) -> None:
        self._arrays: list[Floats] = []

    def node(self, value: Value) -> dict[str, Any]:
        match value:
            case Array(values, labels, axes):
                return {"is": "array", "shape": self._keep(values), "labels": labels, "axes": axes}
            case Function(values, error):
                return {"is": "function", "shape": self._keep(values), "error": error}
            case Fields(fields):
                parts = [self.node(part) for part in fields.values()]
                return {"is": "record", "names": list(fields), "parts": parts}
            case Items(items):
                return {"is": "items", "parts": [self.node(part) for part in items]}
            case Text(text):
                return {"is": "text", "text": text}
            case Opaque(type_name):
                return {"is": "opaque", "type": type_name}
            case Oversized(size, limit):
                return {"is": "oversized", "size": size, "limit": limit}
        return {"is": "placeholder"}

    def pack(self, header: object) -> bytes:
        return b"".join([json.dumps(header).encode(), b"\n", *(a.data for a in self._arrays)])

    def _keep(self, values: Floats) -> tuple[int, ...]:
        self._arrays.append(np.ascontiguousarray(values, _FLOAT).reshape(-1))
        return values.shape


class Unpacker:
    """Reads nodes back, in the order in which they were packed."""

    def __init__(self, data: bytes, max_header: int | None = None) -> None:
        end = data.index(b"\n", 0, max_header)
        self.header = json.loads(data[:end])
        self._numbers = np.frombuffer(data, _FLOAT, offset=end + 1)

    def value(self, node: Any, depth: int = _MAX_DEPTH) -> Value:
        match node["is"]:
            case "array":
                return self._array(node)
            case "function" if len(node["shape"]) == 2:
                return Function(self._take(node["shape"]), clean(node["error"]))
            case "record" | "items" if depth:
                parts = tuple(self.value(part, depth - 1) for part in node["parts"])
                if node["is"] == "items":
                    return Items(parts)
                return Fields(dict(zip(map(clean, node["names"]), parts, strict=True)))
            case "text":
                return Text(clean(node["text"]))
            case "opaque":
                return Opaque(clean(node["type"])[:200])
            case "oversized":
                return Oversized(int(node["size"]), int(node["limit"]))
            case "placeholder":
                return Placeholder()
        raise ValueError("not a value")

    def _array(self, node: Any) -> Array:
        values = self._take(node["shape"])
        labels, axes = tuple(map(clean, node["labels"])), tuple(map(clean, node["axes"]))
        if (labels and (len(labels),) != values.shape[-1:]) or len(axes) not in (0, values.ndim):
            raise ValueError("the labels do not fit the array")
        return Array(values, labels, axes)

    def _take(self, shape: list[int]) -> Floats:
        # An empty array could claim other axes of any length, for readers to loop over.
        if len(shape) > 32 or not all(0 <= n <= max(len(self._numbers), 10**6) for n in shape):
            raise ValueError("not a shape")
        size = math.prod(shape)
        taken, self._numbers = self._numbers[:size], self._numbers[size:]
        return taken.reshape(shape).astype(np.float64)


MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
"""What reading made-up data can raise."""


def clean(text: str) -> str:
    """Return `text` without lone surrogates, which no file can hold. Only a string will do."""
    return str.encode(text, "utf-8", "replace").decode()


def pack(value: Value) -> bytes:
    packer = Packer()
    return packer.pack(packer.node(value))


def unpack(data: bytes) -> Value:
    unpacker = Unpacker(data, MAX_HEADER)
    return unpacker.value(unpacker.header)
