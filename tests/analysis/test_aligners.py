"""Python 3.14 has only Biopython's aligner, so the two must be interchangeable."""

import random

import pytest

from gpcrwatch.analysis.aligners import biopython
from tests.support.diffs import sequence

opal = pytest.importorskip("gpcrwatch.analysis.aligners.opal", reason="pyopal has no wheel for this Python")


@pytest.mark.parametrize("seed", range(10))
def test_both_libraries_give_the_same_answers(seed):
    query = sequence(seed, 200)
    at = random.Random(seed).randrange(40, 100)
    edited = query[10:at] + query[at + 5 : 150] + "UWWWWJ" + query[150:170] + "O" + query[171:190]
    targets = [edited, sequence(seed + 100), "X"]
    assert biopython.scores(query, targets) == opal.scores(query, targets)
    assert biopython.local_end(query, edited) == opal.local_end(query, edited) == (189, len(edited) - 1)
    for local in (True, False):
        ours, theirs = (library.columns(query, [edited], local=local)[0] for library in (biopython, opal))
        assert sorted(ours) == sorted(theirs)  # a gap may slide along equal residues


def test_nothing_aligns_alike_in_both():
    for library in (biopython, opal):
        assert (library.columns("W", ["P"], local=True), library.local_end("W", "P")) == ([""], None)
