"""Prot2Vec: skip-gram vectors of 3-mers (Asgari and Mofrad 2015, doi:10.1371/journal.pone.0141287)."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...common.errors import GpcrwatchError, TooLittleData
from ..arrays import require_array
from ..redundancy import near_copy_groups, stable_order
from ..residues import OTHER, Encoded, encode

WORD = 3
DIMENSIONS = 100
WINDOW = 25
MAX_CANDIDATES = 6000  # sequences that are compared with each other for the corpus
MAX_CORPUS_RESIDUES = 2_000_000
_LETTERS = OTHER + 1


class EmbeddingUnavailable(GpcrwatchError):
    """Prot2Vec cannot be trained here. A cycle notes the reason and goes on without it."""


@dataclass(frozen=True, eq=False)
class Embedding:
    vectors: NDArray[np.float32]  # one row per 3-mer; zero for those that the corpus lacked

    def __post_init__(self) -> None:
        require_array(self.vectors, np.float32, (_LETTERS**WORD, DIMENSIONS))

    def sums(self, encoded: Encoded) -> NDArray[np.float64]:
        """Add up the vectors of each sequence's overlapping 3-mers."""
        words = _word_codes(encoded.codes)
        inside = np.ones(len(words))
        inside[encoded.starts[1:, None] - np.arange(1, WORD)] = 0  # these run into the next sequence
        counts = csr_array((inside, words, encoded.starts), shape=(len(encoded.lengths), len(self.vectors)))
        return counts @ self.vectors


def train_embedding(sequences: Sequence[str], seed: int) -> Embedding:
    """Train on a bounded draw of the sequences that holds no near-copies."""
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise EmbeddingUnavailable(
            f"Prot2Vec needs gensim 4.4 or later, which this Python {version} cannot import ({error})"
        ) from error
    sentences = [sentence for sequence in _corpus(sequences, seed) for sentence in _sentences(sequence)]
    if not any(sentences):
        raise TooLittleData(f"Prot2Vec needs sequences with {WORD} known residues in a row")
    model = Word2Vec(
        sentences,
        sg=1,
        vector_size=DIMENSIONS,
        window=WINDOW,
        min_count=1,
        epochs=1,
        negative=1,
        alpha=0.15,  # gensim's default is meant for far more text, and leaves all vectors alike
        seed=seed,
        workers=1,  # several would race, and no two runs would agree
    )
    vectors = np.zeros((_LETTERS**WORD, DIMENSIONS), np.float32)
    # What all vectors share would make every coordinate of a sum measure little but the length.
    learnt = model.wv.vectors
    counts = [model.wv.get_vecattr(word, "count") for word in model.wv.index_to_key]
    vectors[np.array(model.wv.index_to_key)] = learnt - np.average(learnt, axis=0, weights=counts)
    return Embedding(vectors)


def _corpus(sequences: Sequence[str], seed: int) -> list[str]:
    candidates = stable_order(set(sequences), seed)[:MAX_CANDIDATES]
    _, firsts = np.unique(near_copy_groups(candidates), return_index=True)
    corpus, room = [], MAX_CORPUS_RESIDUES
    for index in sorted(firsts):
        corpus.append(candidates[index][:room])
        room -= len(corpus[-1])
    return corpus


def _sentences(sequence: str) -> list[list[int]]:
    """Cut a sequence into 3-mers in each of its reading frames, leaving out those with an unknown residue."""
    codes = encode([sequence]).codes
    words = _word_codes(codes)[: -WORD + 1]
    known = _word_codes(codes == OTHER)[: -WORD + 1] == 0
    return [words[frame::WORD][known[frame::WORD]].tolist() for frame in range(WORD)]


def _word_codes(codes: NDArray) -> NDArray[np.int64]:
    """Number the 3-mer that starts at each position. The last two wrap round."""
    words = np.zeros(len(codes), np.int64)
    for offset in range(WORD):
        words = words * _LETTERS + np.roll(codes, -offset)
    return words
