from dataclasses import replace

import pytest

from gpcrwatch.analysis.diff import diff
from gpcrwatch.records.proteins import Protein
from gpcrwatch.records.renames import Renames
from gpcrwatch.sources.gpcrdb import Gpcrdb
from gpcrwatch.sources.uniprot import Uniprot
from tests.support.diffs import kinds, protein, release, sequence, told, tree

ANCHOR = protein("K")
GONE_AND_NEW = {"removed": 1, "added": 1}


def between(old, new):
    return diff(release(ANCHOR, *old), release(ANCHOR, *new))


def test_a_first_release_has_only_a_composition():
    result = diff(None, tree({"A/a": "12", "A/b": "3"}))
    assert result.changes == result.explanations == ()
    assert result.composition == ((("A",), 0, 3, 0), (("A", "a"), 0, 2, 0), (("A", "b"), 0, 1, 0))


def test_each_changed_value_is_one_change():
    old = protein("P", entry_name="a_human", sequence="MKTAY", gene="A", reviewed=False)
    new = protein("P", entry_name="b_human", sequence="MKTTY", gene="B", reviewed=True)
    assert [
        (c.kind, c.entry_name, c.field, c.old, c.new, c.detail) for c in between([old], [new]).changes
    ] == [
        ("renamed", "b_human", "", "a_human", "b_human", ""),
        ("sequence_changed", "b_human", "", "MKTAY", "MKTTY", "A4T; 80.0% identity"),
        ("annotation_changed", "b_human", "gene", "A", "B", ""),
        ("annotation_changed", "b_human", "reviewed", "no", "yes", ""),
    ]


def test_an_unknown_value_is_not_a_changed_value():
    full, bare = protein("P", gene="G", reviewed=False, is_gpcr=True, pfam="PF00001"), Protein("P", "P")
    assert between([full], [bare]).changes == between([bare], [full]).changes == ()


FILLED = {"gene": "G", "name": "N", "pfam": "PF00001", "other_families": "F", "species": "S", "taxon_id": "1"}


@pytest.mark.parametrize("field", [*FILLED, "labels", "sequence", "entry_name"])
def test_from_a_service_an_empty_field_means_none(field):
    full, other = protein("P", **FILLED), protein("Q")
    empty = full._replace(**{field: () if field == "labels" else ""})
    scope = Uniprot(None, "", "query").scope

    def changed(old, old_scope, new, new_scope):
        pair = (replace(release(p, other), scope=s) for p, s in ((old, old_scope), (new, new_scope)))
        return [(bool(c.old), bool(c.new)) for c in diff(*pair).changes]

    assert changed(empty, scope, full, scope) == changed(empty, scope, full, "") == [(False, True)]
    assert changed(full, scope, empty, scope) == changed(full, "", empty, scope) == [(True, False)]
    assert changed(empty, "", full, scope) == changed(full, scope, empty, "") == []


def test_a_field_that_the_service_does_not_supply_is_unknown():
    old, new = release(protein("P", pfam="PF00001", gene="G")), release(protein("P"))
    assert [c.field for c in diff(old, replace(new, scope=Gpcrdb.scope)).changes] == ["gene"]


def test_gpcrdb_renaming_a_leaf_alone_does_not_rename_its_protein():
    old, new = release(protein("P", "A/TAAR4")), release(protein("P", "A/TAAR4P", name="TAAR4"))
    polled = (replace(each, source="gpcrdb", scope=Gpcrdb.scope) for each in (old, new))
    assert told(diff(*polled)) == [("family_renamed", "A/TAAR4", "A/TAAR4P")]


def test_letter_case_of_an_entry_name_and_markup_of_a_name_are_no_change():
    old = protein("P", entry_name="oprk_human", name="&kappa;<sub>1</sub> receptor")
    assert between([old], [old._replace(entry_name="OPRK_HUMAN", name="κ1 receptor")]).changes == ()


def test_a_name_that_follows_its_family_is_told_once():
    old, new = (release(protein("P", f"A/{name}", name=name)) for name in ("sst1", "SST1"))
    assert told(diff(old, new)) == [("family_renamed", "A/sst1", "A/SST1")]


def test_a_kept_entry_name_with_a_similar_sequence_is_reaccessioned():
    old = protein("P", entry_name="a_human")
    diverged = "".join("A" if at % 8 == 4 else residue for at, residue in enumerate(old.sequence))
    result = between([old], [protein("Q", entry_name="a_human", sequence=diverged)])
    assert kinds(result) == {"reaccessioned": 1, "sequence_changed": 1}
    assert told(result)[0] == ("reaccessioned", "P", "Q")
    assert Renames(result.changes).key("P") == "Q"


def test_a_reused_entry_name_is_another_protein():
    assert (
        kinds(between([protein("P", entry_name="a_human")], [protein("Q", entry_name="a_human")]))
        == GONE_AND_NEW
    )


@pytest.mark.parametrize(
    "gene, expected", [("A", {"reaccessioned": 1}), ("B", GONE_AND_NEW), ("", {"reaccessioned": 1})]
)
def test_without_sequences_the_gene_or_receptor_must_agree(gene, expected):
    old = protein("P", entry_name="a_human", sequence="", gene="A")
    assert kinds(between([old], [old._replace(key="Q", accession="Q", gene=gene)])) == expected


def unreviewed(accession, species="Canis familiaris", code="canfa", labels="A/a"):
    return protein(accession, labels, entry_name=f"{accession}_{code}", species=species, sequence=sequence(0))


def test_an_entry_name_that_follows_the_accession_is_no_rename():
    assert told(between([unreviewed("P")], [unreviewed("Q")])) == [("reaccessioned", "P", "Q")]


@pytest.mark.parametrize("species, code", [("Canis lupus familiaris", "canlf"), ("Canis lupus", "canfa")])
def test_a_renamed_species_is_known_by_its_epithet_or_code(species, code):
    assert kinds(between([unreviewed("P")], [unreviewed("Q", species, code)]))["reaccessioned"] == 1


def test_a_renamed_species_is_known_by_its_other_proteins():
    old = [unreviewed("P"), protein("W", species="Canis familiaris")]
    new = [unreviewed("Q", "Lupus domesticus", "lupdo"), protein("W", species="Lupus domesticus")]
    assert kinds(between(old, new))["reaccessioned"] == 1


@pytest.mark.parametrize(
    "new",
    [
        [unreviewed("Q", "Vulpes vulpes", "vulvu")],
        [unreviewed("Q", labels="A/b")],
        [unreviewed("Q"), unreviewed("R")],
    ],
    ids=["another species", "another receptor", "two candidates"],
)
def test_an_equal_sequence_is_not_enough(new):
    assert "reaccessioned" not in kinds(between([unreviewed("P")], new))


def test_a_new_accession_is_found_in_a_renamed_family():
    old, new = (
        release(protein("K", "A/a"), unreviewed("P")),
        release(protein("K", "A/z"), unreviewed("Q", labels="A/z")),
    )
    assert kinds(diff(old, new)) == {"reaccessioned": 1, "family_renamed": 1}


def test_a_protein_stays_itself_when_its_accession_becomes_repeated():
    single = protein("P", entry_name="a_human")
    twins = [single._replace(key="a_human"), protein("b_human", accession="P", entry_name="b_human")]
    there, back = between([single], twins), between(twins, [single])
    assert (kinds(there), kinds(back)) == ({"added": 1}, {"removed": 1})
    assert Renames(there.changes + there.rekeyed).key("P") == "a_human"
    assert Renames(back.changes + back.rekeyed).key("a_human") == "P"


def test_a_protein_stays_itself_when_its_accession_becomes_known():
    known = protein("P", entry_name="a_human")
    result = between([known._replace(key="a_human", accession="")], [known])
    assert result.changes == ()
    assert Renames(result.rekeyed).key("a_human") == "P"
