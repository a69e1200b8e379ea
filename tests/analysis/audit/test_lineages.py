import numpy as np
import pytest

from gpcrwatch.analysis.audit import audit
from gpcrwatch.sources.files import read_proteins
from tests.analysis.audit.conftest import assert_no_finding_rests_on_another
from tests.support.data import SAMPLE


@pytest.mark.parametrize("species_known", [True, False])
def test_a_wrong_clade_is_one_finding_with_each_members_own_evidence(database, species_known):
    fish = database.lineage("fish", "adrb2_human", 6, labels=database.label("adrb1"))
    for key in [] if species_known else database:
        database.change(key, species="")
    (finding,) = database.audit()
    assert (finding.kind, set(finding.members), finding.proposed) == (
        "mislabel",
        fish,
        database.label("adrb2"),
    )
    assert len(set(finding.member_summaries)) > 1
    assert all(own.index("(ADRB2)") < own.index("(ADRB1)") for own in finding.member_summaries)


def test_a_wrong_clade_that_outnumbers_its_label_is_still_wrong(database):
    fish = database.lineage("fish", "adrb2_human", 80, labels=database.label("adrb1"))
    assert database.mislabels() == dict.fromkeys(fish, database.label("adrb2"))


def test_two_clades_that_swapped_labels_are_two_findings(database):
    one = database.lineage("one", "adrb2_human", 8, labels=database.label("adrb1"))
    other = database.lineage("other", "adrb1_human", 8, labels=database.label("adrb2"))
    assert {finding.proposed[-1]: set(finding.members) for finding in database.audit()} == {
        "ADRB2": one,
        "ADRB1": other,
    }


def test_the_one_right_protein_in_a_wrong_clade_is_not_listed(database):
    fish = database.lineage("fish", "adrb2_human", 11, labels=database.label("adrb1"))
    database.change("fish0", labels=database.label("adrb2"))
    assert database.mislabels().keys() == fish - {"fish0"}


def test_the_one_wrong_protein_in_a_right_clade_is_listed_alone(database):
    database.lineage("fish", "adrb2_human", 11)
    database.change("fish0", labels=database.label("adrb1"))
    assert database.mislabels() == {"fish0": database.label("adrb2")}


def test_a_dismissal_clears_the_clade_and_a_confirmation_counts_against_it(database):
    wrong, right = database.label("adrb1"), database.label("adrb2")
    fish = database.lineage("fish", "adrb2_human", 6, labels=wrong)
    assert database.audit(trusted={"fish0": wrong}) == []
    (finding,) = database.audit(trusted={"fish0": right, "gone": right})
    assert (set(finding.members), finding.proposed) == (fish - {"fish0"}, right)
    assert "fish0 (ADRB2)" in finding.summary


def test_a_confirmed_protein_is_not_in_conflict_with_its_copy(database):
    database.change("adrb2_rat", labels=database.label("adrb1"))
    database.derive("copy", "adrb2_rat", 0)
    findings = database.audit(trusted={"adrb2_rat": database.label("adrb2")})
    assert [(one.kind, one.members) for one in findings] == [("mislabel", ("copy",))]


def grow_family(database):
    """Two subtypes, each with a reference and four orthologs. Relatives of "root" lie outside both."""
    database.derive("root", "drd1_human", 0.8, labels=("Family", "one"))
    for subtype in ("one", "two"):
        database.derive(subtype, "root", 0.2, labels=("Family", subtype), species="Homo sapiens")
        database.lineage(subtype, subtype, 4, apart=0.05)


def test_a_remote_clade_gets_the_deepest_label_that_fits_in_whichever_family(database):
    grow_family(database)
    worms = database.lineage("worm", "root", 4, apart=0.55, labels=database.label("pth1r"), species="")
    del database["root"]
    (finding,) = database.audit()
    assert (finding.kind, set(finding.members), finding.proposed) == ("no_subtype_fits", worms, ("Family",))
    assert {hit.entry_name for hit in finding.evidence.hits[:2]} == {"one", "two"}
    # Confirming one member leaves the rest listed. Dismissing it clears them.
    (rest,) = database.audit(trusted={"worm0": ("Family",)})
    assert (rest.kind, set(rest.members), rest.proposed) == (
        "no_subtype_fits",
        worms - {"worm0"},
        ("Family",),
    )
    assert database.audit(trusted={"worm0": database.label("pth1r")}) == []


def test_a_second_copy_outside_both_subtypes_is_a_paralog_that_none_fits(database):
    grow_family(database)
    paralogs = database.lineage("third", "root", 4, apart=0.32)
    del database["root"]
    (finding,) = database.audit()
    assert (finding.kind, set(finding.members), finding.proposed) == (
        "no_subtype_fits",
        paralogs,
        ("Family",),
    )
    for key in paralogs:  # as its species' only copy, it may be the ortholog of both
        database.change(key, species=f"Alius {key}")
    assert database.audit() == []


def test_proteins_that_are_no_gpcrs_are_all_found_and_get_no_subtype(sample):
    rng = np.random.default_rng(0)
    others = [one for one in read_proteins(SAMPLE / "swissprot-2025.tsv.gz") if one.is_gpcr is False]
    receptors = [one.labels for one in sample if one.species == "Homo sapiens"]
    planted = [
        others[row]._replace(labels=receptors[rng.integers(len(receptors))], reviewed=None)
        for row in rng.choice(len(others), 25, replace=False)
    ]
    findings = {key: one for one in audit(sample + planted) for key in one.members}
    assert {findings[one.key].kind for one in planted} <= {"outlier", "no_subtype_fits"}
    assert all(len(findings[one.key].proposed) < 4 for one in planted)


def test_a_protein_that_shares_only_a_domain_is_no_ortholog(database):
    database.derive("filler", "crfr1_human", 1)
    sequence = database["pth1r_rat"].sequence[30:170] + database.pop("filler").sequence
    database.derive("secreted", "pth1r_rat", 0, sequence=sequence)
    database.derive("secreted", "secreted", 0.42)
    assert [(one.kind, one.members) for one in database.audit()] == [("outlier", ("secreted",))]


@pytest.mark.parametrize("seed", range(6))
def test_no_finding_rests_on_a_protein_that_another_lists(database, seed):
    rng = database.rng = np.random.default_rng(seed)
    keys, labels = (
        [key for key in database if not key.endswith("_human")],
        sorted({one.labels for one in database.values()}),
    )
    for number in range(4):
        source, label = keys[rng.integers(len(keys))], labels[rng.integers(len(labels))]
        database.lineage(f"clade{number}_", source, rng.integers(1, 8), rng.uniform(0, 0.7), labels=label)
    for key in rng.choice([*database], 15):
        if not key.endswith("_human"):
            database.change(key, labels=labels[rng.integers(len(labels))])
    findings = database.audit()
    assert len(findings) > 8
    assert_no_finding_rests_on_another(findings)
