"""Where edits lie, on the sample's real receptors."""

from dataclasses import replace

from gpcrwatch.analysis.diff import diff
from gpcrwatch.reports.edits import edit_rows
from tests.support import diffs
from tests.support.releases import named, revised, served

OLD = served()[2]


def changed(*edits):
    """Each edit is an entry name, a position from 1, how many residues go, and those that come."""
    sequences = {}
    for name, position, length, residues in edits:
        old = sequences.get(name, named(OLD, name).sequence)
        sequences[name] = old[: position - 1] + residues + old[position - 1 + length :]
    return diff(OLD, revised(OLD, lambda p: p._replace(sequence=sequences.get(p.entry_name, p.sequence))))


def test_an_edit_says_where_it_lies():
    (change,) = changed(("adrb2_human", 131, 1, "W"), ("adrb2_human", 129, 1, "A")).changes
    assert change.detail.startswith("V129A (TM3, 3.48x48, beside DRY, ")
    assert change.detail.endswith("R131W (TM3, 3.50x50, DRY, 100% conserved); 99.5% identity")
    assert change.in_core


def test_an_ortholog_gets_the_human_numbers_and_motifs():
    rows = [
        edit_rows(changed(("adrb2_mouse", position, 1, "G")).changes[0])[0]
        for position in (106, 191, 286, 326)
    ]
    assert [(row["old"], row["segment"], row["generic_number"], row["motif"]) for row in rows] == [
        ("C", "TM3", "3.25x25", "TM3-ECL2 disulfide"),
        ("C", "ECL2", "45.50x50", "TM3-ECL2 disulfide"),
        ("W", "TM6", "6.48x48", "CWxP"),
        ("Y", "TM7", "7.53x53", "NPxxY"),
    ]


def test_the_core_of_a_human_receptor_comes_first():
    result = changed(("adrb1_human", 5, 1, "W"), ("adrb2_mouse", 131, 1, "W"), ("drd2_human", 132, 1, "W"))
    assert result.changes[0].entry_name == "drd2_human"
    assert [each.in_core for each in result.changes] == [True, False, False]


def test_a_deletion_spans_segments():
    ((edit,),) = [each.edits for each in changed(("adrb2_human", 128, 24, "")).changes]
    assert (edit.segment, edit.generic_number, edit.motif) == ("TM3–TM4", "3.47x47–4.43x43", "DRY")


def test_every_edit_is_told():
    (change,) = changed(*(("adrb2_human", at, 1, "U") for at in range(10, 400, 10))).changes
    assert len(change.edits) == change.detail.count("U (") == 39


def test_conservation_needs_no_receptor():
    base = diffs.sequence("family")
    proteins = [
        diffs.protein(str(n), "A/b/c/d", species=f"Species {n}", sequence=base[:50] + residue + base[51:])
        for n, residue in enumerate("WWWF")
    ]
    old = diffs.release(*proteins)
    new = replace(old, proteins=(*proteins[:3], proteins[3]._replace(sequence=proteins[0].sequence)))
    assert diff(old, new).changes[0].detail == "F51W (75% conserved); 99.1% identity"
