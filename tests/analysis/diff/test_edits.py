import pytest

from gpcrwatch.analysis.diff import sequence_edits
from gpcrwatch.records.edits import Edit
from tests.support.diffs import sequence

OLD = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVWC"


@pytest.mark.parametrize(
    "new, edits",
    [
        ("MKTTYIAKQRQISFVKSHFSRQLEERLGLIEVWC", "A4T"),
        ("LKTAYIAKQRQISFVKSHFSRQLEERLGLIEVWU", "M1L, C34U"),
        ("MGG" + OLD, "N-terminal extension of 3 residues"),
        (OLD[1:], "N-terminal truncation of 1 residue"),
        (OLD[:-5], "C-terminal truncation of 5 residues"),
        ("MKTTYIAKQRQISFVKSHFSRQLEERLGLIEVWCGGC", "A4T, C-terminal extension of 3 residues"),
        (OLD[:13] + OLD[14:], "F14del"),
        (OLD[:13] + OLD[16:], "F14_K16del"),
        (OLD[:13] + "PP" + OLD[13:], "S13_F14insPP"),
        (OLD[:13] + "P" * 11 + OLD[13:], "S13_F14ins(11)"),
        ("GG" + OLD[:13] + OLD[14:-2] + "YC", "N-terminal extension of 2 residues, F14del, W33Y"),
    ],
)
def test_edits_are_numbered_along_the_old_sequence(new, edits):
    assert sequence_edits(OLD, new).summary.partition(";")[0] == edits


def test_identity_counts_gaps():
    assert sequence_edits("MKTAYIAKQR", "MKTTYIAKQRGG") == (
        (Edit(3, 4, "T"), Edit(10, 10, "GG")),
        75,
        "A4T, C-terminal extension of 2 residues; 75.0% identity",
    )


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("MKTAY", "MK*AY", "T3*; 80.0% identity"),
        ("MKXAY", "MKβAY", "X3β; 80.0% identity"),
        ("MK*AY", "MK*AYW", "C-terminal extension of 1 residue; 83.3% identity"),
        ("", "MKT", "N-terminal extension of 3 residues; 0.0% identity"),
    ],
)
def test_what_is_no_residue_is_compared_as_it_stands(old, new, summary):
    assert sequence_edits(old, new).summary == summary


def test_a_shift_between_two_gaps_is_not_told_as_substitutions():
    old = sequence(1, 200)
    assert sequence_edits(old, old[:50] + old[51:150] + "W" + old[150:]).summary.count(",") == 1


def test_a_changed_giant_is_never_fully_identical():
    old = sequence(1, 35_000)
    assert sequence_edits(old, "L" + old[1:]).summary == "M1L; 99.9% identity"


def test_many_edits_are_counted_after_the_first_twenty():
    assert sequence_edits("AKKKK" * 30, "GKKKK" * 30).summary.endswith("A96G and 10 more; 80.0% identity")
