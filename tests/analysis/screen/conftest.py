import pytest

from gpcrwatch.analysis.screen import fit
from gpcrwatch.sources.files import read_proteins
from tests.support.data import SAMPLE


@pytest.fixture(scope="session")
def swissprot():
    return list(read_proteins(SAMPLE / "swissprot-2025.tsv.gz"))


@pytest.fixture(scope="session")
def receptors():
    return list(read_proteins(SAMPLE / "receptors-2025.tsv.gz"))


@pytest.fixture(scope="session")
def named(swissprot):
    return {protein.entry_name.upper(): protein for protein in swissprot}


@pytest.fixture(scope="session")
def model(swissprot, receptors):
    """Has seen no human receptor, nor any opioid receptor."""

    def known(protein):
        name = protein.entry_name.upper()
        return not name.startswith("OPR") and not name.endswith("_HUMAN")

    others = [protein for protein in swissprot if not protein.is_gpcr]
    return fit({"uniprot": others, "gpcrdb": list(filter(known, receptors))})
