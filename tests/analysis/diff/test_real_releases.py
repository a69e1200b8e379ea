import json
from dataclasses import replace

from gpcrwatch.analysis.diff import diff
from gpcrwatch.sources.files import read_release
from gpcrwatch.sources.tree import families_of
from tests.support.data import FULL_DATA, SAMPLE, needs_full_data
from tests.support.diffs import DAY, assert_replays, kinds, release


def read(folder, *names):
    return [read_release(folder / name, "test", name, DAY) for name in names]


def recorded_tree(month):
    nodes = json.loads((FULL_DATA / f"gpcrdb/responses/proteinfamily-{month}.json").read_text())
    names = {node["slug"]: node["name"] for node in nodes if node["slug"] != "000"}
    paths = [tuple(names[slug[:end]] for end in range(3, len(slug) + 1, 4)) for slug in names]
    return replace(release(polled=True), families=families_of(paths))


def last_names(result, kind):
    return {c.old_path[-1]: c.new_path[-1] for c in result.changes if c.kind == kind}


def test_the_sample_receptors():
    old, new = read(SAMPLE, "receptors-2014.tsv.gz", "receptors-2025.tsv.gz")
    result = diff(old, new)
    assert kinds(result) == {"renamed": 1, "sequence_changed": 9, "relabelled": 1, "family_added": 1}
    assert last_names(result, "relabelled") == {"GPR1": "CML2"}
    edits = {change.entry_name: change.detail for change in result.changes}
    assert edits["adrb1_human"] == "R389G (H8, 8.56x56, 100% conserved); 99.7% identity"
    assert edits["ada2a_human"] == "N-terminal extension of 15 residues (N-term); 96.7% identity"
    assert_replays(old, new, result)


@needs_full_data
def test_the_reviewed_receptors_of_2023():
    old, new = read(FULL_DATA / "gpcrdb", "swissprot-2023-07.tsv.gz", "swissprot-2023-11.tsv.gz")
    result = diff(old, new)
    assert kinds(result) == {"added": 23, "renamed": 12, "annotation_changed": 9}
    causes = [sentence.partition(":")[0] for sentence in result.explanations[-1].sentences]
    assert causes == ["8 followed a renamed species", "4 took a new protein code"]
    assert_replays(old, new, result)


@needs_full_data
def test_the_purge_of_adrenoceptor_fragments():
    old, new = read(FULL_DATA / "gpcrdb", "adrenoceptors-2016-04.tsv.gz", "adrenoceptors-2017-03.tsv.gz")
    result = diff(old, new)
    assert kinds(result) == {
        "removed": 416,
        "added": 82,
        "reaccessioned": 10,
        "renamed": 10,
        "annotation_changed": 10,
    }
    drop, removals, *_ = result.explanations
    assert drop.large_drop
    assert removals.sentences[0] == "This looks like a purge of fragments."
    assert result.composition[0] == (("Class A (Rhodopsin)",), 800, 466, 384)
    assert_replays(old, new, result)


@needs_full_data
def test_the_human_proteome_over_eleven_years():
    result = diff(*read(FULL_DATA / "uniprot", "human-2014-01.tsv.gz", "human-2025-10.fasta.gz"))
    assert kinds(result) == {
        "added": 2199,
        "removed": 133,
        "reaccessioned": 7,
        "renamed": 314,
        "sequence_changed": 1030,
        "annotation_changed": 442,
    }
    renames = {c.accession: (c.old, c.new) for c in result.changes if c.kind == "renamed"}
    assert renames["Q05923"] == ("DUS2_HUMAN", "DUSP2_HUMAN")
    assert renames["Q9NX74"] == ("DUS2L_HUMAN", "DUS2_HUMAN")


@needs_full_data
def test_the_adhesion_receptors_get_subfamilies_in_2017():
    old, new = recorded_tree("2016-09"), recorded_tree("2017-03")
    result = diff(old, new)
    assert kinds(result) == {"family_added": 15, "family_removed": 1, "family_renamed": 1, "family_moved": 33}
    assert last_names(result, "family_renamed") == {"Orphan receptors": "Adhesion receptors"}
    (split,) = (change for change in result.changes if change.kind == "family_removed")
    assert split.detail.startswith("Split: 8 subfamilies to Class B2 (Adhesion) > Adhesion receptors > G, ")
    assert_replays(old, new, result)


@needs_full_data
def test_the_tree_of_2023_is_matched_despite_shifted_slugs():
    old, new = recorded_tree("2017-03"), recorded_tree("2023-03")
    result = diff(old, new)
    renamed = last_names(result, "family_renamed")
    assert len(renamed) == 23
    assert renamed.items() >= {
        ("Taste 2", "Class T (Taste 2)"),
        ("V", "ADGRV"),
        ("sst1 receptor", "SST1 receptor"),
    }
    assert set(last_names(result, "family_moved")) == {"ADGRL4", "GPRC6 receptor", "OPN3", "OPN4", "OPN5"}
    assert not any("TAS2R" in change.old + change.new for change in result.changes)
    assert_replays(old, new, result)
