import numpy as np
import pytest

from benchmarks.measure import mutate
from gpcrwatch.analysis.audit import audit
from gpcrwatch.sources.files import read_proteins
from tests.support.data import SAMPLE

PROTEINS = [one._replace(key=one.entry_name) for one in read_proteins(SAMPLE / "receptors-2025.tsv.gz")]
FAMILIES = ("Adrenoceptors", "Dopamine", "Parathyroid", "Corticotropin")


class Database(dict):
    """Four real families by entry name, which a test can spoil."""

    def __init__(self):
        super().__init__((one.key, one) for one in PROTEINS if one.labels[2].startswith(FAMILIES))
        self.rng = np.random.default_rng(0)

    def label(self, receptor):
        return self[f"{receptor}_human"].labels

    def change(self, key, **fields):
        self[key] = self[key]._replace(**fields)

    def derive(self, key, source, rate, **fields):
        sequence = mutate(self[source].sequence, rate, self.rng)
        own = {"key": key, "accession": "", "entry_name": key, "species": "", "sequence": sequence}
        self[key] = self[source]._replace(**own | fields)

    def audit(self, kind=None, **options):
        return [one for one in audit(list(self.values()), **options) if kind in (None, one.kind)]

    def mislabels(self, **options):
        return {one.members[0]: one.proposed for one in self.audit("mislabel", **options)}


@pytest.fixture
def database():
    return Database()


@pytest.fixture
def sample():
    return PROTEINS
