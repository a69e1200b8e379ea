"""Prot2Vec embeddings. Each source's is trained once and serves all its releases, so their scores compare."""

from collections.abc import Iterable, Iterator
from functools import partial

from ..analysis.descriptors import Embedding, train_embedding
from ..common.progress import waiting
from ..records.proteins import GPCRDB, UNIPROT, Protein, source_title
from ..storage.database import Database
from ..storage.releases import has_sequences, load_for_analysis, snapshots
from ..storage.tables import Snapshot
from .cache import cached

VARIANTS = {"prot2vec1": UNIPROT, "prot2vec2": GPCRDB}


def stored_embeddings(database: Database, seed: int) -> Iterator[tuple[str, Embedding]]:
    """The variants whose source has a release with sequences."""
    for variant, source in VARIANTS.items():
        with database.read() as session:
            arrived = sorted(snapshots(session, source), key=lambda snapshot: snapshot.id)
            # The first of the present scope: it never changes, so a lost model is rebuilt as it was.
            alike = (each for each in arrived if each.scope == arrived[-1].scope)
            corpus = next((each for each in alike if has_sequences(session, each)), None)
        if corpus:
            train = partial(_train, database, corpus, seed)
            yield variant, cached(database, variant, Embedding, (corpus.digest.hex(), seed), train)


def own_embedding(proteins: Iterable[Protein], seed: int) -> dict[str, Embedding]:
    """For when neither source is stored."""
    return {"prot2vec": train_embedding([protein.sequence for protein in proteins], seed)}


def _train(database: Database, corpus: Snapshot, seed: int) -> Embedding:
    with database.read() as session:
        proteins = load_for_analysis(session, corpus)
    with waiting(f"Training Prot2Vec on {source_title(corpus.source)} {corpus.label}"):
        return train_embedding([protein.sequence for protein in proteins], seed)
