"""Findings and decisions from release to release."""

from dataclasses import replace

import pytest

from gpcrwatch.records.findings import Finding, FindingKind
from gpcrwatch.records.kinds import KINDS
from gpcrwatch.records.report import StepState
from gpcrwatch.storage.history import history
from tests.support.curation import FIRST, Curation, finding, label_of
from tests.support.releases import changing, named, renaming, revised, served

MOUSE, RAT = named(FIRST, "drd2_mouse"), named(FIRST, "drd2_rat")
D1, D2, D3, D5 = (label_of(f"drd{number}_human") for number in (1, 2, 3, 5))
GROUP = FindingKind.NO_SUBTYPE_FITS


def next_release(release, edit=lambda protein: protein, **options):
    """It differs in a protein that no test looks at, too."""
    return revised(
        release, lambda p: p._replace(name=release.label) if p.key == "P07550" else edit(p), **options
    )


def without(*keys):
    return lambda protein: None if protein.key in keys else protein


def test_every_kind_of_finding_has_its_record():
    assert set(KINDS) == set(FindingKind)


def test_a_finding_is_new_once_and_keeps_its_key(curation):
    (first,) = curation.current
    curation.arrive(next_release(FIRST), finding(FIRST, "drd2_mouse", D1), finding(FIRST, "drd2_rat", D1))
    old, new = curation.current
    assert (first.status, old.status, new.status) == ("new", "open", "new")
    assert (old.key, old.since) == (first.key, FIRST.label)
    assert curation.outcomes == ["still_open"]


@pytest.mark.parametrize("gap", [lambda protein: protein, without(MOUSE.key)])
def test_a_finding_that_comes_and_goes_is_never_new_again(curation, gap):
    (first,) = curation.current
    second = next_release(FIRST, gap)
    curation.arrive(second)
    curation.arrive(next_release(FIRST, days=60), finding(FIRST, "drd2_mouse", D5))
    assert [(each.key, each.status, each.since) for each in curation.current] == [
        (first.key, "open", FIRST.label)
    ]


def test_a_member_that_left_its_group_is_not_new_when_it_returns_alone(curation):
    curation.analyse(finding(FIRST, "drd2_mouse drd2_rat", kind=GROUP))
    curation.arrive(second := next_release(FIRST), finding(FIRST, "drd2_mouse", kind=GROUP))
    curation.arrive(
        next_release(second), *(finding(FIRST, n, kind=GROUP) for n in ("drd2_mouse", "drd2_rat"))
    )
    assert curation.statuses == ["open", "open"] and len({each.key for each in curation.current}) == 2


@pytest.mark.parametrize("step", ["audit", "screen"])
def test_what_is_told_for_the_first_time_is_new_though_its_protein_is_untouched(database, step):
    curation = Curation(database)
    curation.arrive(FIRST, step=step)
    curation.arrive(next_release(FIRST), finding(FIRST, "drd2_mouse"), step=step)
    curation.analyse(finding(FIRST, "drd2_mouse"), finding(FIRST, "drd2_rat"), step=step)  # after an upgrade
    assert curation.statuses == ["new", "new"]


@pytest.mark.parametrize(
    ("edit", "outcome"),
    [
        (changing(MOUSE.key, labels=D1), "fixed_as_proposed"),
        (changing(MOUSE.key, labels=D3), "fixed"),
        (changing(MOUSE.key, sequence=MOUSE.sequence + "K"), "fixed"),
        (without(MOUSE.key), "removed"),
        (changing(MOUSE.key, entry_name="other_mouse"), "gone"),
        (renaming(D2[-1], "Second"), "gone"),
        (lambda p: renaming(D1[-1], "First")(changing(MOUSE.key, labels=D1)(p)), "fixed_as_proposed"),
    ],
)
def test_only_an_upstream_change_counts_as_a_fix(curation, edit, outcome):
    curation.arrive(revised(FIRST, edit))
    assert (curation.outcomes, curation.current) == ([outcome], [])


@pytest.mark.parametrize(("labels", "outcome"), [(D3, "fixed_as_proposed"), (D1, "fixed")])
def test_a_fix_is_measured_against_the_curators_label(curation, labels, outcome):
    curation.decide("drd2_mouse", "confirm", D3[-1])
    curation.arrive(revised(FIRST, changing(MOUSE.key, labels=labels)))
    assert (curation.outcomes, curation.corrections) == ([outcome], [])


def test_a_confirmation_stays_with_the_proposal_that_was_seen(curation):
    curation.decide("drd2_mouse", "confirm", note="seen")
    curation.arrive(revised(FIRST, lambda p: None if p.labels == D1 else p), finding(FIRST, "drd2_mouse", D5))
    assert curation.corrections == [("drd2_mouse", D1[-1], "seen")]
    assert curation.sql("SELECT coalesce(right_label, proposed) FROM findings WHERE is_current") == [
        (D1[-1],)
    ]


@pytest.mark.parametrize("analysis", ["finds nothing", "is skipped", "fails"])
def test_a_confirmation_needs_no_model_to_agree(curation, analysis):
    key = curation.decide("drd2_mouse", "confirm", note="seen").finding.key
    release = FIRST
    for edit in (renaming(D1[-1], "First"), changing(MOUSE.key, key="Z9Z999", accession="Z9Z999")):
        curation.store(release := next_release(release, edit))
        if analysis == "fails":
            curation.carry()
        else:
            curation.analyse(state=StepState.DONE if analysis == "finds nothing" else StepState.SKIPPED)
        assert curation.corrections == [("drd2_mouse", "First", "seen")]
    assert [(each.key, each.status, each.carried) for each in curation.current] == [(key, "confirmed", True)]
    assert curation.outcomes == ["still_open"] * 2


def test_a_confirmed_member_stays_when_its_group_goes_on_without_it(curation):
    curation.analyse(finding(FIRST, "drd2_mouse drd2_rat", D2[:-1], GROUP))
    curation.decide("drd2_rat", "confirm")
    curation.arrive(next_release(FIRST), finding(FIRST, "drd2_mouse", D2[:-1], GROUP))
    assert curation.corrections == [("drd2_rat", "Dopamine receptors", "")] and len(curation.current) == 1


def test_a_dismissal_survives_reanalysis_a_gap_a_renamed_family_and_a_new_accession(curation):
    curation.decide("DRD2_MOUSE", "dismiss", note="checked")
    curation.analyse(finding(FIRST, "drd2_mouse", D1))
    assert curation.statuses == ["dismissed"]
    curation.arrive(second := revised(FIRST, renaming("Dopamine receptors", "Dopamine")))
    third = revised(second, changing(MOUSE.key, key="Z9Z999", accession="Z9Z999"))
    curation.arrive(third, finding(third, "drd2_mouse"))
    assert [(each.status, each.decision.note) for each in curation.current] == [("dismissed", "checked")]
    curation.decide(MOUSE.accession.lower(), "reopen")
    assert curation.statuses == ["open"]
    with curation.database.read() as session:
        rows = history(session, "z9z999")
    assert [[decision.action for decision in row.decisions] for row in rows] == [["dismiss"], [], ["reopen"]]


def test_a_decision_survives_a_backfill_that_lacks_the_protein_just_where_its_accession_changed(curation):
    curation.decide("drd2_mouse", "dismiss")
    third = revised(FIRST, changing(MOUSE.key, key="Z9Z999", accession="Z9Z999"), days=60)
    curation.arrive(third, finding(third, "drd2_mouse"))
    curation.store(revised(FIRST, without(MOUSE.key)))
    curation.arrive(next_release(third), finding(third, "drd2_mouse"))
    assert curation.statuses == ["dismissed"]


@pytest.mark.parametrize("change", [{"sequence": MOUSE.sequence + "K"}, {"labels": D3}])
def test_a_dismissal_lapses_when_what_was_judged_changes(curation, change):
    curation.decide(MOUSE.key, "dismiss")
    second = revised(FIRST, changing(MOUSE.key, **change))
    curation.arrive(second, finding(second, "drd2_mouse"))
    assert curation.statuses == ["new"]


def test_a_dismissed_group_stays_quiet_as_it_shrinks_and_speaks_when_it_grows(curation):
    curation.analyse(finding(FIRST, "drd2_mouse drd2_rat", kind=GROUP))
    curation.decide(curation.current[0].key, "dismiss")
    curation.arrive(second := next_release(FIRST), finding(FIRST, "drd2_rat", kind=GROUP))
    assert curation.statuses == ["dismissed"]
    curation.arrive(next_release(second), finding(FIRST, "drd2_rat drd2_human", kind=GROUP))
    assert curation.statuses == ["new"]


def test_a_decision_on_a_pair_of_labels_follows_them_either_way_round(curation):
    def pair(one, other):
        return Finding(FindingKind.INSEPARABLE_LABELS, (), one, other, 0.5, "")

    curation.analyse(pair(D2, D3))
    curation.decide(curation.current[0].key.upper(), "dismiss")
    curation.arrive(revised(FIRST, renaming(D3[-1], "A third")), pair((*D3[:-1], "A third"), D2))
    assert curation.statuses == ["dismissed"]


def test_each_cross_check_keeps_its_findings_and_a_fix_in_either_source_has_its_outcome(database):
    curation, uniprot = Curation(database), served()[1]
    lacking = named(uniprot, "OPRK_HUMAN")

    def arrive(release, *names):
        kinds = {"drd2_mouse": FindingKind.SEQUENCE_DIFFERS, "OPRK_HUMAN": FindingKind.MISSING_FROM_GPCRDB}
        found = (finding(uniprot if name.isupper() else FIRST, name, kind=kinds[name]) for name in names)
        curation.arrive(release, *found, step="crosscheck")

    curation.store(FIRST)
    arrive(uniprot)
    arrive(second := next_release(uniprot), "drd2_mouse", "OPRK_HUMAN")
    curation.decide("OPRK_HUMAN", "confirm")
    old_sheet = curation.sheet("findings", "uniprot")
    assert [row["status"] for row in old_sheet] == ["new", "confirmed"]

    arrive(revised(second, changing(MOUSE.key, sequence="MKT")), "OPRK_HUMAN")
    assert curation.sheet("findings", "uniprot", second.label) == old_sheet
    assert [(row["entry_name"], row["outcome"]) for row in curation.sheet("closed", "uniprot")] == [
        ("drd2_mouse", "fixed")
    ]
    arrive(revised(FIRST, add=[lacking._replace(labels=D1)]))
    assert curation.current == []
    assert [(row["entry_name"], row["outcome"]) for row in curation.sheet("closed")] == [
        ("OPRK_HUMAN", "fixed")
    ]


def test_look_ups_that_come_late_join_the_baseline(database):
    curation = Curation(database)
    curation.store(FIRST)
    curation.arrive(served()[1], step="crosscheck", state=StepState.INCOMPLETE)
    curation.analyse(finding(FIRST, "drd2_mouse", kind=FindingKind.OBSOLETE_ACCESSION), step="crosscheck")
    assert curation.statuses == ["baseline"]


def test_a_flag_reaches_the_corrections_and_is_followed_upstream(curation):
    key = curation.flag("drd2_rat", D3[-1], "by synteny").finding.key
    curation.flag("adrb2_human", note="a chimera")
    curation.arrive(second := next_release(FIRST))
    assert set(curation.corrections) == {("drd2_rat", D3[-1], "by synteny"), ("adrb2_human", "", "a chimera")}
    curation.arrive(revised(second, changing(RAT.key, labels=D3)))
    assert [(row["finding"], row["outcome"]) for row in curation.sheet("closed")] == [
        (key, "fixed_as_proposed")
    ]
    curation.decide("adrb2_human", "dismiss")
    assert curation.corrections == []


@pytest.mark.parametrize("is_latest", [True, False])
def test_forgetting_a_release_undoes_it_and_keeps_its_decisions(curation, is_latest):
    small = replace(revised(FIRST, lambda p: p if p.key == RAT.key else None), label="mistake")
    curation.arrive(small, finding(FIRST, "drd2_rat", D3))
    curation.decide("drd2_rat", "confirm", note="seen")
    if not is_latest:
        curation.arrive(next_release(FIRST, days=60), finding(FIRST, "drd2_mouse", D1))
    curation.forget(small)
    assert curation.corrections == [("drd2_rat", D3[-1], "seen")]
    assert set(curation.outcomes) <= {"still_open"} and len(curation.current) == 2
    assert curation.sql("SELECT count(*) FROM changes") == [(0,)]
    assert curation.sql("PRAGMA foreign_key_check") == []


def test_a_decision_outlasts_the_only_release(curation):
    curation.decide("drd2_mouse", "confirm")
    curation.forget(FIRST)
    assert curation.sql("SELECT count(*) FROM record") == [(0,)]
    curation.arrive(next_release(FIRST))
    assert curation.corrections == [("drd2_mouse", D1[-1], "")]


def test_a_decision_on_a_broken_gene_model_holds_for_each_kind_of_it(curation):
    curation.analyse(finding(FIRST, "drd2_mouse", kind=FindingKind.FRAGMENT))
    curation.decide("drd2_mouse", "dismiss")
    curation.analyse(finding(FIRST, "drd2_mouse", kind=FindingKind.SEQUENCE_DEFECT))
    assert curation.statuses == ["dismissed"]
