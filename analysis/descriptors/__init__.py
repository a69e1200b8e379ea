"""Sequences of any length as vectors of a fixed length."""

from .catalogue import describe, shortest
from .prot2vec import Embedding, EmbeddingUnavailable, train_embedding

__all__ = ["Embedding", "EmbeddingUnavailable", "describe", "shortest", "train_embedding"]
