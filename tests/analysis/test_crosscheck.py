import pytest

from gpcrwatch.analysis.crosscheck import crosscheck, to_look_up
from gpcrwatch.records.lookups import Lookup
from tests.support.diffs import protein, release

A, B, C, Z = "P00001", "P00002", "P00003", "P00009"


def gpcr(key, **fields):
    return protein(key, "Family 1", **{"is_gpcr": True, "reviewed": True} | fields)


def check(gpcrdb, uniprot, *lookups):
    return crosscheck(release(*gpcrdb), release(*uniprot), {lookup.accession: lookup for lookup in lookups})


def subjects(findings):
    return [(finding.kind, *finding.members) for finding in findings]


def test_each_accession_that_uniprot_lacks_is_looked_up_once_reviewed_first():
    gpcrdb = [protein(A), protein(B), protein(Z, reviewed=True), protein("x", accession="")]
    gpcrdb += [protein(key, accession=C) for key in "yz"]
    assert to_look_up(release(*gpcrdb), release(gpcr(A))) == [Z, B, C]


def test_only_gpcrs_that_may_be_reviewed_are_missing_human_ones_first():
    uniprot = [gpcr(A), gpcr(B, species="Mus musculus"), gpcr(C, reviewed=None)]
    uniprot += [gpcr("D", reviewed=False), gpcr("E", is_gpcr=False), gpcr("F", is_gpcr=None)]
    findings = check([protein(A)], uniprot)
    assert subjects(findings) == [("missing_from_gpcrdb", C), ("missing_from_gpcrdb", B)]
    assert findings[0].label == ("Family 1",)


def test_a_differing_sequence_shows_its_edits_and_an_unknown_one_does_not_differ():
    (finding,) = check(
        [protein(A, sequence="MKTAY"), protein(B, sequence="")], [gpcr(A, sequence="MKTTY"), gpcr(B)]
    )
    assert (finding.kind, finding.members, finding.label) == ("sequence_differs", (A,), ("A", "a"))
    assert "A4T; 80.0% identity" in finding.summary


def test_an_entry_without_accession_is_compared_by_name():
    entry = protein("a_human", accession="", entry_name="a_human")
    assert subjects(check([entry], [gpcr(A, entry_name="A_HUMAN")])) == [("sequence_differs", "a_human")]


def test_a_merged_accession_is_obsolete_and_its_successor_is_not_missing():
    (finding,) = check([protein(A)], [gpcr(B)], Lookup(A, "merged", (B,)))
    assert (finding.members, finding.summary) == ((A,), f"UniProt has merged {A} into {B}.")


def test_a_demerger_leaves_the_other_successors_missing():
    old = protein(A)
    uniprot = [gpcr(B, sequence=old.sequence), gpcr(C, sequence=old.sequence, species="Pan troglodytes")]
    findings = check([old], uniprot, Lookup(A, "demerged", (B, C)))
    assert subjects(findings) == [("obsolete_accession", A), ("missing_from_gpcrdb", C)]


def test_a_deletion_gives_its_reason_and_comes_first():
    lookups = Lookup(A, "merged", (Z,)), Lookup(B, "deleted", reason="redundant proteome")
    first, _ = check([protein(A), protein(B)], [], *lookups)
    assert first.summary == f"UniProt has deleted {B} (redundant proteome)."


def test_a_look_up_without_an_answer_makes_no_finding():
    assert check([protein(A, entry_name="a_human")], [gpcr(B, entry_name="A_HUMAN")]) == []


@pytest.mark.parametrize("accession", [A, "p00001", "P00001-2", "x) OR (y"])
def test_an_accession_that_is_unknown_or_malformed_is_a_finding(accession):
    (finding,) = check([protein(accession)], [], Lookup(A, "unknown"))
    assert finding.kind == "unknown_accession" and accession in finding.summary


def test_an_active_entry_does_not_stand_for_the_next_holder_of_its_name():
    findings = check([protein(A, entry_name="a_human")], [gpcr(B, entry_name="A_HUMAN")], Lookup(A, "active"))
    assert subjects(findings) == [("missing_from_gpcrdb", B)]
