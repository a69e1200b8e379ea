import pytest
from pydantic import TypeAdapter

from gpcrwatch.analysis.audit import audit
from gpcrwatch.records.evidence import Evidence


def test_in_the_untouched_sample_only_worms_and_flies_are_listed(sample):
    listed = {key: one.kind for one in audit(sample) for key in one.members}
    unfit = (
        "acm1_caeel",
        "acm2_caeel",
        "acm3_caeel",
        "grm1_caeel",
        "acm1_drome",
        "5ht2a_drome",
        "5ht2b_drome",
    )
    assert listed == {"gpr1_caeel": "outlier"} | dict.fromkeys(unfit, "no_subtype_fits")


@pytest.mark.parametrize("wrong", ["adrb1", "drd2", "pth1r"], ids=["sibling", "family", "class"])
@pytest.mark.parametrize("species_known", [True, False])
def test_a_wrong_label_is_found_at_any_level(database, wrong, species_known):
    database.change("adrb2_mouse", labels=database.label(wrong))
    for key in [] if species_known else database:
        database.change(key, species="")
    assert database.mislabels() == {"adrb2_mouse": database.label("adrb2")}


@pytest.mark.parametrize("levels", [slice(3, 4), slice(2, 3), slice(2, 4)])
def test_labels_may_have_any_depth(database, levels):
    database.change("adrb2_mouse", labels=database.label("drd2"))
    for key, protein in database.items():
        database.change(key, labels=protein.labels[levels])
    assert database.mislabels() == {"adrb2_mouse": database.label("adrb2")}


def test_a_label_that_stops_short_is_audited_as_far_as_it_goes(database):
    for key in ("adrb2_rat", "adrb2_pig", "adrb1_rat"):
        database.change(key, labels=database.label("adrb2")[:3])
    assert database.audit() == []
    database.change("adrb2_rat", labels=database.label("drd2")[:3])
    assert database.mislabels() == {"adrb2_rat": database.label("adrb2")}


@pytest.mark.parametrize("copies", [1, 4, 25])
def test_near_copies_do_not_vouch_for_each_other(database, copies):
    database.change("adrb2_mouse", labels=database.label("adrb1"))
    names = [f"copy{number}" for number in range(copies)]
    for name in names:
        database.derive(name, "adrb2_mouse", 0.01)
    assert database.mislabels() == dict.fromkeys(["adrb2_mouse", *names], database.label("adrb2"))


def test_the_protein_that_defines_a_label_is_never_a_mislabel(database):
    database.change("adrb1_human", sequence=database["adrb2_rat"].sequence + "A")
    assert "adrb1_human" not in database.mislabels()
    assert "adrb1_human" in database.mislabels(reference_species="Mus musculus")


def test_among_broad_families_a_lone_human_protein_defines_nothing(database):
    for key, protein in database.items():
        database.change(key, labels=protein.labels[2:3])
    del database["pth1r_human"], database["pth2r_human"]
    database.change("adrb2_human", labels=database["pth1r_rat"].labels)
    assert database.mislabels() == {"adrb2_human": ("Adrenoceptors",)}


def test_close_labels_of_near_copies_are_told_apart(database):
    for twin in ("left", "right"):
        database.derive(twin, "drd1_human", 0.5 * (twin == "left"), labels=("Twins", twin))
    database.derive("right", "left", 0.04, labels=("Twins", "right"))
    for number in range(20):
        for twin in ("left", "right"):
            database.derive(f"{twin}{number}", twin, 0.01)
    assert database.audit() == []
    database.change("left0", labels=("Twins", "right"))
    assert database.mislabels() == {"left0": ("Twins", "left")}


def test_the_evidence_lets_a_curator_decide(database):
    for key in database:
        database.change(key, reviewed=True)
    wrong, right = database.label("adrb1"), database.label("adrb2")
    database.change("adrb2_mouse", labels=wrong)
    (finding,) = database.audit()
    assert (finding.label, finding.proposed) == (wrong, right)
    assert finding.score > 0.9
    assert finding.summary.startswith("Probably ADRB2, not ADRB1: it is 96% identical to adrb2_rat")

    neighbours = {one.entry_name: one for one in finding.evidence.neighbours}
    roles = {"adrb1_human": "reference", "adrb2_human": "reference", "adrb1_mouse": "same species"}
    assert {name: neighbours[name].role for name in roles} == roles
    assert neighbours["adrb2_human"].identity == pytest.approx(87, abs=1)
    assert neighbours["adrb2_human"].coverage == 100
    assert neighbours["adrb1_human"].identity < 60
    assert [vote.labels for vote in finding.evidence.votes] == [right] * 3

    assert [hit.entry_name for hit in finding.evidence.hits[:2]] == ["adrb2_human", "adrb1_human"]

    tree = finding.evidence.tree
    leaves = {leaf.name: leaf for leaf in tree.leaves}
    assert [leaves[name].role for name in ("adrb2_mouse", "adrb1_human")] == ["member", "reference"]
    sisters = [
        leaf.name
        for leaf, parent in zip(tree.leaves, tree.parents, strict=False)
        if parent == tree.parents[0]
    ]
    assert sisters == ["adrb2_mouse", "adrb2_rat"]
    assert tree.rows[[*leaves].index("adrb2_human")] == database["adrb2_human"].sequence
    assert len(TypeAdapter(Evidence).dump_json(finding.evidence, exclude_defaults=True)) < 8000
