import sys

import numpy as np
import pytest

from gpcrwatch.analysis.descriptors import EmbeddingUnavailable, describe, prot2vec, train_embedding
from gpcrwatch.common.errors import TooLittleData
from gpcrwatch.records.evaluation import DescriptorOptions
from tests.support.data import needs_gensim


def random_sequences(letters, count):
    rng = np.random.default_rng(0)
    return ["".join(rng.choice(list(letters), 300)) for _ in range(count)]


CORPUS = random_sequences("AILMFV", 15) + random_sequences("DEKRNQ", 15)


@pytest.fixture(scope="module")
def embedding():
    return train_embedding(CORPUS, seed=0)


def vectors(embedding, *sequences):
    return describe(sequences, "prot2vec", DescriptorOptions(), embedding)


@needs_gensim
def test_words_that_keep_company_point_the_same_way(embedding):
    words = vectors(embedding, "AIL", "MFV", "DEK")
    words /= np.linalg.norm(words, axis=1, keepdims=True)
    assert words[0] @ words[1] > 0.5
    assert words[0] @ words[2] < 0


@needs_gensim
def test_a_sequence_is_the_sum_of_its_known_overlapping_words(embedding):
    whole, first, second, unseen = vectors(embedding, "AILMXAWWW", "AIL", "ILM", "WWW")
    assert first.any()
    assert whole == pytest.approx(first + second)
    assert not unseen.any()


@needs_gensim
def test_order_and_copies_change_nothing_but_the_seed_does(embedding):
    again = train_embedding(CORPUS[::-1] * 2, seed=0)
    assert np.array_equal(again.vectors, embedding.vectors)
    assert not np.array_equal(train_embedding(CORPUS, seed=1).vectors, embedding.vectors)


def test_the_corpus_is_bounded_and_holds_no_near_copies(monkeypatch):
    with_copies = CORPUS + ["W" + sequence[1:] for sequence in CORPUS]
    assert sum(map(len, prot2vec._corpus(with_copies, 0))) == 300 * len(CORPUS)
    monkeypatch.setattr(prot2vec, "MAX_CORPUS_RESIDUES", 1000)
    assert sum(map(len, prot2vec._corpus(with_copies, 0))) == 1000


@needs_gensim
@pytest.mark.parametrize("sequences", [[], ["", "AC", "XXXXXX"]])
def test_a_corpus_without_words_is_refused(sequences):
    with pytest.raises(TooLittleData, match="3 known residues"):
        train_embedding(sequences, seed=0)


def test_missing_gensim_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(EmbeddingUnavailable, match="needs gensim"):
        train_embedding(CORPUS, seed=0)
