import numpy as np
import pytest

from gpcrwatch.analysis.descriptors import Embedding
from gpcrwatch.analysis.evaluation import train_liao
from gpcrwatch.analysis.motifs import discover
from gpcrwatch.analysis.screen import train
from gpcrwatch.sources.files import read_proteins
from tests.support.data import SAMPLE


@pytest.fixture(scope="session")
def proteins():
    return list(read_proteins(SAMPLE / "swissprot-2025.tsv.gz"))


@pytest.fixture(scope="session")
def models(proteins):
    """One of each kind. A wrong keyword gives the training a finding."""
    edited = [one._replace(is_gpcr=False) if one.entry_name == "DRD2_HUMAN" else one for one in proteins]
    training = train({"uniprot": edited})
    assert training.findings["uniprot"]
    return {
        "training": training,
        "screen": training.model,
        "liao": train_liao(proteins[::10], seed=0),
        "prot2vec": Embedding(np.random.default_rng(0).normal(size=(21**3, 100)).astype(np.float32)),
        "motifs": discover([one for one in proteins if one.is_gpcr][:5], seed=0, count=1),
    }
