"""Sequences as arrays of residue codes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
OTHER = len(AMINO_ACIDS)  # the code of X, B, Z, J, U and O

_CODES = bytes(AMINO_ACIDS.index(chr(byte)) if chr(byte) in AMINO_ACIDS else OTHER for byte in range(256))


class Encoded(NamedTuple):
    """Sequences end to end: number i is `codes[starts[i] : starts[i + 1]]`."""

    codes: NDArray[np.uint8]
    starts: NDArray[np.int64]

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)


def encode(sequences: Sequence[str]) -> Encoded:
    codes = np.frombuffer("".join(sequences).encode().translate(_CODES), dtype=np.uint8)
    return Encoded(codes, np.cumsum([0, *map(len, sequences)], dtype=np.int64))
