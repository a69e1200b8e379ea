"""Findings and decisions across releases. The findings are given, so that only their tracking is on trial."""

from datetime import UTC, datetime

import pytest

from gpcrwatch.common.errors import InputError
from gpcrwatch.records.findings import Finding, FindingKind
from gpcrwatch.records.suspects import Action, Decision, suspects_of
from gpcrwatch.storage.decisions import decide
from gpcrwatch.storage.findings import current_suspects, load_suspects
from gpcrwatch.storage.history import history
from gpcrwatch.storage.releases import store_release
from gpcrwatch.storage.tables import Analysis
from gpcrwatch.storage.tracking import save_findings
from gpcrwatch.tasks.compare import derive_changes
from tests.support.releases import changing, named, renaming, revised, served

FIRST = served()[0]
SUSPECT = named(FIRST, "ts1r2_pantr")
SECOND_SUSPECT = named(FIRST, "ts1r2_gorgo")


def sibling(protein, name):
    return (*protein.labels[:-1], name)


def mislabel(*proteins, kind=FindingKind.MISLABEL):
    keys = tuple(protein.key for protein in proteins)
    return Finding(kind, keys, proteins[0].labels, sibling(proteins[0], "TS1R3"), 0.9, "")


class Curation:
    def __init__(self, database):
        self.database = database

    def arrive(self, release, *findings, step="audit"):
        with self.database.write() as session:
            snapshot, _ = store_release(session, release)
        derive_changes(self.database, release.source)
        blank = {
            "note": "",
            "fingerprint": "",
            "settings": {},
            "versions": {},
            "results": {},
            "partner_id": None,
        }
        row = Analysis(
            snapshot_id=snapshot.id, step=step, skipped=False, finished_at=datetime.now(UTC), **blank
        )
        with self.database.write() as session:
            save_findings(session, session.merge(row), suspects_of(findings, release), snapshot.id)

    def decide(self, identifier, action, note=""):
        with self.database.write() as session:
            decide(session, identifier, Decision(Action(action), "", note, datetime.now(UTC)))

    @property
    def current(self):
        with self.database.read() as session:
            return current_suspects(session, None, everything=True)

    @property
    def statuses(self):
        return [suspect.status for suspect in self.current]

    @property
    def outcomes(self):
        with self.database.read() as session:
            return [suspect.outcome for suspect in load_suspects(session) if suspect.outcome]


@pytest.fixture
def curation(database):
    started = Curation(database)
    started.arrive(FIRST, mislabel(SUSPECT))
    return started


def test_a_finding_is_new_once_and_keeps_its_key(curation):
    (first,) = curation.current
    curation.arrive(
        revised(FIRST, changing(SECOND_SUSPECT.key, name="x")), mislabel(SUSPECT), mislabel(SECOND_SUSPECT)
    )
    old, new = curation.current
    assert (first.status, old.status, new.status) == ("new", "open", "new")
    assert (old.key, old.since) == (first.key, FIRST.label)
    assert curation.outcomes == ["still_open"]


@pytest.mark.parametrize(
    ("edit", "outcome"),
    [
        (changing(SUSPECT.key, labels=sibling(SUSPECT, "TS1R3")), "fixed_as_proposed"),
        (changing(SUSPECT.key, labels=sibling(SUSPECT, "TS1R1")), "fixed"),
        (changing(SUSPECT.key, sequence=SUSPECT.sequence + "K"), "fixed"),
        (lambda protein: None if protein == SUSPECT else protein, "removed"),
        (changing(SUSPECT.key, entry_name="other_pantr"), "gone"),
        (renaming("TS1R2", "Sweet"), "gone"),
        (
            lambda p: renaming("TS1R3", "Shared")(changing(SUSPECT.key, labels=sibling(SUSPECT, "TS1R3"))(p)),
            "fixed_as_proposed",
        ),
    ],
)
def test_only_an_upstream_change_counts_as_a_fix(curation, edit, outcome):
    curation.arrive(revised(FIRST, edit))
    assert curation.outcomes == [outcome]
    assert curation.current == []


def test_a_dismissal_survives_reanalysis_a_gap_a_renamed_family_and_a_new_accession(curation):
    curation.decide("TS1R2_PANTR", "dismiss", "checked")
    curation.arrive(FIRST, mislabel(SUSPECT))
    assert curation.statuses == ["dismissed"]
    second = revised(FIRST, renaming("Taste 1 receptors", "Sweet and umami receptors"))
    curation.arrive(second)
    third = revised(second, changing(SUSPECT.key, key="Z9Z999", accession="Z9Z999"))
    curation.arrive(third, mislabel(named(third, "ts1r2_pantr")))
    assert [(each.status, each.decision.note) for each in curation.current] == [("dismissed", "checked")]
    curation.decide(SUSPECT.accession.lower(), "reopen")
    assert curation.statuses == ["open"]
    with curation.database.read() as session:
        rows = history(session, "z9z999")
    assert [[decision.action for decision in row.decisions] for row in rows] == [["dismiss"], [], ["reopen"]]


@pytest.mark.parametrize(
    "change", [{"sequence": SUSPECT.sequence + "K"}, {"labels": sibling(SUSPECT, "TS1R1")}]
)
def test_a_dismissal_lapses_when_what_was_judged_changes(curation, change):
    curation.decide(SUSPECT.key, "dismiss")
    curation.arrive(revised(FIRST, changing(SUSPECT.key, **change)), mislabel(SUSPECT._replace(**change)))
    assert curation.statuses == ["new"]


def test_a_dismissed_group_stays_quiet_as_it_shrinks_and_speaks_when_it_grows(curation):
    kind, third = FindingKind.NO_SUBTYPE_FITS, named(FIRST, "ts1r2_human")
    curation.arrive(FIRST, mislabel(SUSPECT, SECOND_SUSPECT, kind=kind))
    curation.decide(SECOND_SUSPECT.key, "dismiss")
    second = revised(FIRST, changing(third.key, name="x"))
    curation.arrive(second, mislabel(SECOND_SUSPECT, kind=kind))
    assert curation.statuses == ["dismissed"]
    curation.arrive(
        revised(second, changing(third.key, name="y")), mislabel(SECOND_SUSPECT, third, kind=kind)
    )
    assert curation.statuses == ["new"]


def test_a_decision_on_a_pair_of_labels_follows_them_either_way_round(curation):
    def pair(one, other):
        return Finding(
            FindingKind.INSEPARABLE_LABELS, (), sibling(SUSPECT, one), sibling(SUSPECT, other), 0.5, ""
        )

    curation.arrive(FIRST, pair("TS1R2", "TS1R3"))
    curation.decide(curation.current[0].key.upper(), "dismiss")
    curation.arrive(revised(FIRST, renaming("TS1R3", "Shared")), pair("Shared", "TS1R2"))
    assert curation.statuses == ["dismissed"]


def test_an_ambiguous_or_unknown_id_is_refused_with_the_choices(curation):
    curation.arrive(FIRST, mislabel(SUSPECT), mislabel(SUSPECT, kind=FindingKind.FRAGMENT))
    with pytest.raises(
        InputError, match=r"(?s)".join(["", ".*".join(each.key for each in curation.current)])
    ):
        curation.decide(SUSPECT.key, "confirm")
    with pytest.raises(InputError, match="No current finding"):
        curation.decide(SECOND_SUSPECT.key, "confirm")


def test_a_retrained_screen_makes_no_news_of_an_unchanged_protein(database):
    curation = Curation(database)
    curation.arrive(FIRST, step="screen")
    doubts = [mislabel(each, kind=FindingKind.MISSING_HELICES) for each in (SUSPECT, SECOND_SUSPECT)]
    curation.arrive(revised(FIRST, changing(SUSPECT.key, sequence="MKT")), *doubts, step="screen")
    assert {each.finding.members[0]: each.status for each in curation.current} == {
        SUSPECT.key: "new",
        SECOND_SUSPECT.key: "open",
    }
