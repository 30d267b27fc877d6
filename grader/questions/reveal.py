"""How much of the right answer a student is shown."""

from typing import Literal

Reveal = Literal["verdict", "hints", "reference"]
"""`verdict`: what we found. `hints`: also the mistake, advice and pictures of the reference.
`reference`: also the right values."""
