"""What the audit learns from decisions."""

import pytest

from gpcrwatch.records.findings import FindingKind
from gpcrwatch.storage.releases import find_snapshot
from gpcrwatch.tasks.tracking import trusted_in
from tests.support.curation import FIRST, Curation, finding, label_of
from tests.support.demo import copy_of_demo
from tests.support.releases import changing, named, revised

RAT = named(FIRST, "drd2_rat")
D1, D2, D3 = (label_of(f"drd{n}_human") for n in (1, 2, 3))


def trusted(curation):
    with curation.database.read() as session:
        return trusted_in(session, find_snapshot(session, "gpcrdb"))


@pytest.fixture
def curation(database):
    curation = Curation(database)
    curation.arrive(
        FIRST, finding(FIRST, "drd2_rat", D3), finding(FIRST, "drd4_rat", kind=FindingKind.FRAGMENT)
    )
    return curation


@pytest.mark.parametrize(
    ("action", "change", "expected"),
    [
        ("dismiss", {"name": "renamed"}, D2),
        ("dismiss", {"labels": D3}, None),
        ("confirm", {"name": "renamed"}, D3),
        ("confirm", {"labels": D3}, D3),
        ("confirm", {"labels": D1}, None),
        ("confirm", {"sequence": RAT.sequence[9:]}, None),
    ],
)
def test_trust_lasts_while_the_protein_is_what_was_judged(curation, action, change, expected):
    curation.decide("drd2_rat", action)
    curation.decide("drd4_rat", "dismiss")
    curation.store(revised(FIRST, changing(RAT.key, **change)))
    assert trusted(curation) == ({RAT.key: expected} if expected else {})


def test_a_dismissal_that_the_audit_learnt_from_can_be_reopened(curation):
    curation.decide("drd2_rat", "dismiss")
    curation.analyse()
    assert curation.statuses == ["dismissed"]
    curation.decide("drd2_rat", "reopen")
    curation.flag("drd1_rat", "DRD5")
    curation.decide("drd1_rat", "dismiss")
    assert trusted(curation) == {}


def test_the_demos_wrong_clade_is_audited_again_once_after_a_decision(demo_folder, tmp_path):
    demo = copy_of_demo(demo_folder, tmp_path)
    (clade,) = demo.json("suspects", "gpcrdb", "--kind", "mislabel", "--family", "GRM7")
    assert clade["proposed"] == "GRM2" and "A0A1A8ERX2" in clade["members"]
    demo("review", clade["finding"], "confirm")
    demo("run")
    demo("run")
    audits = (
        "SELECT count(*) FROM analyses WHERE source = 'gpcrdb' AND release = 'sample-2025' AND step = 'audit'"
    )
    assert demo.sql(audits) == [(2,)]
    (after,) = demo.json("suspects", "gpcrdb", "--kind", "mislabel", "--family", "GRM7")
    assert (after["finding"], after["status"], after["members"]) == (
        clade["finding"],
        "confirmed",
        clade["members"],
    )
