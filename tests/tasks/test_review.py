"""A decision means what the curator meant."""

import pytest

from gpcrwatch.common.errors import InputError
from gpcrwatch.records.findings import FindingKind
from gpcrwatch.records.labels import show
from tests.support.curation import FIRST, finding, label_of
from tests.support.releases import changing, named, renaming, revised

MOUSE = named(FIRST, "drd2_mouse")
D1, D2, D3, D5, BETA2 = map(label_of, ("drd1_human", "drd2_human", "drd3_human", "drd5_human", "adrb2_human"))
GROUP = finding(FIRST, "drd2_mouse drd2_rat drd2_human", D2[:-1], FindingKind.NO_SUBTYPE_FITS)


def decided(curation):
    return curation.sql("SELECT decision FROM decisions")


def test_confirming_again_keeps_what_is_left_out(curation):
    curation.decide("drd2_mouse", "confirm", D3[-1])
    curation.decide("drd2_mouse", "confirm", note="by synteny")
    assert curation.corrections == [("drd2_mouse", D3[-1], "by synteny")]
    curation.decide("drd2_mouse", "confirm", D5[-1])
    assert curation.corrections == [("drd2_mouse", D5[-1], "by synteny")]


def test_a_proteins_name_decides_for_it_alone_and_a_key_for_the_group(curation):
    curation.analyse(GROUP)
    assert len(curation.decide("drd2_rat", "confirm").decisions) == 1
    assert curation.statuses == ["new"] and curation.corrections == [("drd2_rat", "Dopamine receptors", "")]
    assert curation.sql("SELECT entry_name, decided_by FROM finding_members WHERE decision NOT NULL") == [
        ("drd2_rat", "ada")
    ]
    assert len(curation.decide(curation.current[0].key, "confirm").decisions) == 3
    curation.decide("drd2_human", "dismiss")
    assert curation.statuses == ["confirmed"]
    assert [row["evidence"] for row in curation.sheet("corrections")] == [
        "Evidence on drd2_mouse.",
        "Evidence on drd2_rat.",
    ]


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("adrb<sub>2</sub>", BETA2),
        (f"adrenoceptors ›  {BETA2[-1]}", BETA2),
        (show(BETA2), BETA2),
        ("Adrenoceptors", BETA2[:-1]),
    ],
)
def test_a_label_is_recorded_with_its_whole_path(curation, typed, path):
    curation.decide("drd2_mouse", "confirm", typed)
    (row,) = curation.sheet("corrections")
    assert (row["right_label"], row["right_path"], row["by"]) == (path[-1], show(path), "ada")
    assert (row["level"], row["label"]) == ("receptor_family", "Dopamine receptors")


def test_a_proposal_in_another_family_keeps_its_receptor(curation):
    curation.analyse(finding(FIRST, "drd2_mouse", BETA2))
    curation.decide("drd2_mouse", "confirm")
    assert curation.corrections == [("drd2_mouse", BETA2[-1], "")]


@pytest.mark.parametrize(
    ("kind", "proposed", "label", "note", "cause"),
    [
        (FindingKind.MISLABEL, D1, D3[-1] + "x", "", f"nearest are: {D3[-1]}"),
        (FindingKind.MISLABEL, D1, D2[-1], "", "the label that it has"),
        (FindingKind.OUTLIER, (), "", "", "--label, or a --note"),
        (FindingKind.CONFLICTING_COPIES, D1, "", "a note", "with --label$"),
    ],
)
def test_a_mistyped_label_the_present_one_or_none_is_refused(curation, kind, proposed, label, note, cause):
    curation.analyse(finding(FIRST, "drd2_mouse", proposed, kind))
    with pytest.raises(InputError, match=cause):
        curation.decide("drd2_mouse", "confirm", label, note)
    assert decided(curation) == []


def test_a_name_that_two_families_bear_needs_its_path(curation):
    curation.arrive(revised(FIRST, renaming(BETA2[-1], D3[-1])), finding(FIRST, "drd2_mouse", D1))
    with pytest.raises(InputError, match="names 2 labels"):
        curation.decide("drd2_mouse", "confirm", D3[-1])
    assert curation.decide("drd2_mouse", "confirm", show(D3[-2:])).decisions[0].right_path == D3


@pytest.mark.parametrize(
    ("typed", "path"), [("D6", (*D2[:-1], "D6")), ("Adrenoceptors > β4", (*BETA2[:-1], "β4"))]
)
def test_a_new_label_stands_beside_the_present_one_or_where_it_is_put(curation, typed, path):
    assert curation.decide("drd2_mouse", "confirm", typed, new_labels=True).decisions[0].right_path == path


def test_of_conflicting_copies_only_the_wrong_ones_are_corrected(curation):
    curation.analyse(finding(FIRST, "drd2_mouse drd1_mouse drd2_rat", D1, FindingKind.CONFLICTING_COPIES))
    curation.decide(curation.current[0].key, "confirm", D1[-1])
    assert [name for name, *_ in curation.corrections] == ["drd2_mouse", "drd2_rat"]


def test_an_ambiguous_or_unknown_id_is_refused_with_the_choices(curation):
    curation.analyse(
        finding(FIRST, "drd2_mouse", D1), finding(FIRST, "drd2_mouse", kind=FindingKind.FRAGMENT)
    )
    with pytest.raises(InputError, match="(?s)" + ".*".join(each.key for each in curation.current)):
        curation.decide(MOUSE.key, "confirm")
    with pytest.raises(InputError, match="No current finding"):
        curation.decide("drd2_rat", "confirm")


@pytest.mark.parametrize("columns", [None, ("finding", "decision", "note")], ids=["whole", "by hand"])
def test_a_sheet_that_is_run_again_overturns_nothing(curation, columns):
    (row,) = curation.sheet("findings")
    row |= {"decision": "Confirmed", "note": "seen"}
    sheet = [{name: row[name] for name in columns or row}]
    curation.fill_in(sheet)
    shown = curation.sheet("findings")
    assert [shown[0][name] for name in ("decision", "right_label", "note", "by")] == [
        "confirm",
        D1[-1],
        "seen",
        "grace",
    ]
    curation.decide("drd2_mouse", "dismiss")
    for again in (sheet, shown):
        assert curation.fill_in(again)[0].decisions == []
    assert curation.statuses == ["dismissed"]
    # A fresh sheet may go back to the first decision.
    curation.fill_in([curation.sheet("findings")[0] | {"decision": "confirm", "note": "seen"}])
    assert decided(curation) == [("confirm",), ("dismiss",), ("confirm",)]
    curation.arrive(revised(FIRST, changing(MOUSE.key, labels=D1)))
    assert curation.fill_in(sheet)[0].decisions == []


def test_changing_a_shown_decision_does_not_take_its_label_or_name_along(curation):
    curation.decide("drd2_mouse", "confirm")
    curation.fill_in([curation.sheet("findings")[0] | {"decision": "dismiss"}])
    assert curation.sql("SELECT decision, right_path, decided_by FROM decisions")[1] == (
        "dismiss",
        None,
        "grace",
    )


@pytest.mark.parametrize("other", [{"decision": "dismiss"}, {"right_label": D3[-1]}])
@pytest.mark.parametrize("by_name", [True, False])
def test_a_sheet_that_contradicts_itself_records_nothing(curation, other, by_name):
    row = curation.sheet("findings")[0] | {"decision": "confirm"}
    with pytest.raises(InputError, match=r"line 3: it contradicts .*line 2"):
        curation.fill_in([row, row | other | ({"finding": "drd2_mouse"} if by_name else {})])
    assert decided(curation) == []


def test_an_old_sheet_confirms_what_it_showed(curation):
    row = curation.sheet("findings")[0] | {"decision": "confirm"}
    curation.analyse(finding(FIRST, "drd2_mouse", D5))
    curation.fill_in([row])
    assert curation.corrections == [("drd2_mouse", D1[-1], "")]


def test_an_old_sheet_decides_neither_for_newcomers_nor_on_another_sequence(curation):
    curation.analyse(finding(FIRST, "drd2_mouse drd2_rat", D2[:-1], GROUP.kind))
    row = curation.sheet("findings")[0] | {"decision": "dismiss"}
    curation.analyse(GROUP)
    assert len(curation.fill_in([row])[0].decisions) == 2
    curation.arrive(revised(FIRST, changing(MOUSE.key, sequence="MKT")), GROUP)
    with pytest.raises(InputError, match="changed since"):
        curation.fill_in([row | {"decision": "confirm"}])
