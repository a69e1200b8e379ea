"""Every descriptor under its name."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...common.errors import InputError, TooLittleData
from ...records.evaluation import DESCRIPTORS, DescriptorOptions
from ..residues import Encoded, encode
from .composition import aac, digram
from .physicochemical import acc, pdt
from .prot2vec import WORD, Embedding
from .svmprot import svmprot188

_SEQUENCES_PER_CHUNK = 256  # few enough for the intermediate arrays to stay in the processor's cache


def shortest(descriptor: str, options: DescriptorOptions) -> int:
    """Give the fewest residues on which the descriptor is defined."""
    if descriptor not in DESCRIPTORS:
        raise InputError(f"unknown descriptor {descriptor!r}; choose from {', '.join(DESCRIPTORS)}")
    lengths = {"aac": 1, "acc": options.acc_lag + 1, "pdt": options.pdt_distance + 1, "prot2vec": WORD}
    return lengths.get(descriptor, 2)


def describe(
    sequences: Sequence[str], descriptor: str, options: DescriptorOptions, embedding: Embedding | None = None
) -> NDArray[np.float64]:
    """Give one row per sequence. Letters such as X count towards its length and add nothing else."""
    needed = shortest(descriptor, options)
    if (length := min(map(len, sequences), default=needed)) < needed:
        raise TooLittleData(f"{descriptor} needs at least {needed} residues, but a sequence has {length}")
    transform = _transform(descriptor, options, embedding)
    starts = range(0, max(len(sequences), 1), _SEQUENCES_PER_CHUNK)
    return np.vstack([transform(encode(sequences[start : start + _SEQUENCES_PER_CHUNK])) for start in starts])


def _transform(
    descriptor: str, options: DescriptorOptions, embedding: Embedding | None
) -> Callable[[Encoded], NDArray[np.float64]]:
    if descriptor == "prot2vec":
        if embedding is None:
            raise InputError("prot2vec needs a trained embedding")
        return embedding.sums
    return {
        "aac": aac,
        "digram": digram,
        "acc": partial(acc, max_lag=options.acc_lag, centred=options.acc_centred, power=options.acc_power),
        "pdt": partial(pdt, max_distance=options.pdt_distance),
        "svmprot188": svmprot188,
    }[descriptor]
