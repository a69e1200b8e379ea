import pytest

from gpcrwatch.analysis.diff import diff
from tests.support.diffs import protein, release, sequence, tree

LARGE = "abcdefghijklmnopqrstuvwxyz"


def text(result):
    return " ".join(sentence for explanation in result.explanations for sentence in explanation.sentences)


@pytest.mark.parametrize(
    "new, warning",
    [
        ({"A/a": LARGE, "C/c": "1234"}, None),
        ({"A/a": LARGE, "Z/c": "12345"}, None),
        ({"A/a": LARGE, "C/c": "123"}, "C lost 2 of its 5 entries (40%) and now holds 3."),
        ({"A/a": LARGE, "C/c": "16789"}, "C lost 4 of its 5 entries (80%) and now holds 5."),
        ({"A/a": LARGE}, "C lost 5 of its 5 entries (100%)."),
        (
            {"A/a": LARGE + "12", "C/c": "345"},
            "C lost 2 of its 5 entries (40%) and now holds 3; 2 went to other classes.",
        ),
        ({}, "The release lost 31 of its 31 entries (100%) and now holds 0."),
    ],
)
def test_losing_more_than_a_fifth_leads_the_explanations(new, warning):
    explanations = diff(tree({"A/a": LARGE, "C/c": "12345"}), tree(new)).explanations
    assert [e.sentences[0] for e in explanations if e.large_drop] == ([warning] if warning else [])
    assert not any(e.large_drop for e in explanations[1:])


@pytest.mark.parametrize("length, is_purge", [(50, True), (120, False)])
def test_only_the_removal_of_partial_sequences_is_called_a_purge(length, is_purge):
    kept = [protein(key) for key in LARGE]
    removed = [protein(key, sequence=sequence(key, length)) for key in "12345"]
    assert ("purge of fragments" in text(diff(release(*kept, *removed), release(*kept)))) == is_purge


def test_lost_reviewed_entries_and_species_are_named_but_a_renamed_species_is_not_lost():
    old = release(
        protein("1", species="Canis familiaris"),
        protein("2", species="Canis familiaris", reviewed=False),
        protein("3", species="Bos taurus", reviewed=True, entry_name="a_bovin"),
    )
    said = text(diff(old, release(protein("1", species="Canis lupus familiaris"))))
    assert "1 reviewed entry lost: a_bovin. 1 species lost: Bos taurus." in said


def test_renames_are_grouped_by_cause():
    old = ["trfr_rat", "trfr_pig", "2_rat", "a_canfa", "b_rat"]
    new = ["trhr_rat", "trhr_pig", "b_rat", "a_canlf", "c_mouse"]
    old, new = (
        release(*(protein(str(n), entry_name=name) for n, name in enumerate(names))) for names in (old, new)
    )
    assert diff(old, new).explanations[0].sentences == (
        "2 took a new protein code: TRFR to TRHR (2).",
        "1 changed both parts of the name: b_rat to c_mouse (1).",
        "1 took a mnemonic name, as entries do when reviewed: 2 to B (1).",
        "1 took a new species code: CANFA to CANLF (1).",
        "Old names that now belong to another protein: b_rat.",
    )


def test_relabellings_are_grouped_by_route():
    result = diff(tree({"A/a": LARGE + "12345", "A/b": "6"}), tree({"A/a": LARGE, "A/b": "123456"}))
    assert text(result) == "5 went from A > a to A > b."
