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

    def lineage(self, name, source, size, apart=0.3, **fields):
        """Add a clade whose members are about 80% identical to each other, one for each of its species."""
        self.derive("ancestor", source, apart)
        for number in range(size):
            self.derive(f"{name}{number}", "ancestor", 0.1, **{"species": f"Piscis {number}"} | fields)
        del self["ancestor"]
        return {f"{name}{number}" for number in range(size)}

    def audit(self, kind=None, **options):
        return [one for one in audit(list(self.values()), **options) if kind in (None, one.kind)]

    def mislabels(self, **options):
        return {key: one.proposed for one in self.audit("mislabel", **options) for key in one.members}


def assert_no_finding_rests_on_another(findings, references=("_human",)):
    """Proteins must be keyed by their entry names. A reference stays evidence even if it has a copy."""
    listed = {key for one in findings for key in one.members if not key.endswith(references)}
    for finding in findings:
        evidence = finding.evidence
        shown = {one.entry_name for one in evidence.neighbours + evidence.hits}
        shown |= {leaf.name for leaf in evidence.tree.leaves} if evidence.tree else set()
        assert shown & listed <= set(finding.members)
    about_labels = [key for one in findings if one.kind != "conflicting_copies" for key in one.members]
    assert len(about_labels) == len(set(about_labels))


@pytest.fixture
def database():
    return Database()


@pytest.fixture
def sample():
    return PROTEINS
