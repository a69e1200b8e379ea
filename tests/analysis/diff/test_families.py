from dataclasses import replace

import pytest

from gpcrwatch.analysis.diff import diff
from gpcrwatch.records.renames import Renames
from tests.support.diffs import assert_replays, kinds, path, told, tree

OLD = {"A/F/a": "123", "A/F/b": "456", "A/G/c": "78", "B/H/d": "90"}


def edited(*gone):
    return {labels: keys for labels, keys in OLD.items() if labels not in gone}


def compare(old, new, polled=False):
    old, new = tree(old, polled), tree(new, polled)
    result = diff(old, new)
    assert_replays(old, new, result)
    return result


def details(result, kind):
    return [change.detail.replace(" > ", "/") for change in result.changes if change.kind == kind]


def test_slugs_and_markup_are_no_change():
    old = tree(OLD, polled=True)
    shifted = tuple(f._replace(slug="009", raw_name=f"<i>{f.raw_name}</i>") for f in old.families)
    assert diff(old, replace(old, families=shifted)).changes == ()


@pytest.mark.parametrize(
    "new, change",
    [
        (edited("A/F/a") | {"A/F/z": "123"}, ("family_renamed", "A/F/a", "A/F/z")),
        (edited("A/G/c") | {"A/Z/c": "78"}, ("family_renamed", "A/G", "A/Z")),
        (edited("B/H/d") | {"Z/H/d": "90"}, ("family_renamed", "B", "Z")),
        (edited("A/F/a") | {"B/H/a": "123"}, ("family_moved", "A/F/a", "B/H/a")),
        (edited("A/F/a") | {"B/H/z": "123"}, ("family_moved", "A/F/a", "B/H/z")),
        (edited("A/G/c") | {"B/G/c": "78"}, ("family_moved", "A/G", "B/G")),
    ],
)
def test_a_renamed_or_moved_family_is_one_change(new, change):
    assert told(compare(OLD, new)) == [change]


def test_a_rename_is_seen_through_turnover_and_a_stray_member():
    result = compare({"A/a": "123wx", "A/b": "45"}, {"A/z": "12uvy", "A/b": "345"})
    assert kinds(result) == {"added": 3, "removed": 2, "relabelled": 1, "family_renamed": 1}
    assert details(result, "family_renamed") == ["1 member to A/b"]


def test_a_protein_that_changes_family_is_relabelled_with_both_paths():
    result = compare(OLD, OLD | {"A/F/a": "12", "B/H/d": "390"})
    assert told(result) == [("relabelled", "A/F/a", "B/H/d")]


def test_families_that_swap_names_are_renamed_but_single_proteins_are_relabelled():
    assert kinds(compare({"A/a": "12", "A/b": "34"}, {"A/a": "34", "A/b": "12"})) == {"family_renamed": 2}
    assert kinds(compare({"A/a": "1", "A/b": "3"}, {"A/a": "3", "A/b": "1"})) == {"relabelled": 2}


def test_a_split_says_where_the_members_went():
    result = compare({"A/a": "123456"}, {"A/x": "123", "A/y": "45"})
    assert details(result, "family_removed") == [
        "Split: 3 members to A/x, 2 members to A/y; 1 member removed"
    ]
    assert details(result, "family_added") == ["3 members from A/a", "2 members from A/a"]


def test_a_merger_into_a_small_family_does_not_rename_the_large_one():
    result = compare({"A/a": "12345678", "A/b": "9"}, {"Z/b": "123456789"})
    assert kinds(result) == {"relabelled": 8, "family_removed": 1, "family_renamed": 1}
    assert details(result, "family_removed") == ["Merged: 8 members to Z/b"]


def test_a_parent_stays_when_its_largest_child_moves_out():
    result = compare({"A/F/a": "12345678", "A/F/b": "9"}, {"A/G/a": "12345678", "A/F/b": "9"})
    assert told(result) == [("family_added", "", "A/G"), ("family_moved", "A/F/a", "A/G/a")]


def test_a_dropped_level_moves_its_only_child():
    result = compare({"A/M/a": "12", "A/N/b": "3"}, {"A/a": "12", "A/N/b": "3"})
    assert told(result) == [("family_removed", "A/M", ""), ("family_moved", "A/M/a", "A/a")]


def test_a_receptor_is_not_taken_for_a_family_of_its_name():
    result = compare({"A/F/apelin receptor": "12"}, {"A/Apelin receptors/APJ": "12"})
    assert kinds(result) == {"family_renamed": 2}


def test_lineage_follows_a_renamed_family_inside_a_renamed_class():
    renames = Renames(compare({"A/F/a": "12", "A/G/b": "34"}, {"Z/Y/a": "12", "Z/G/b": "34"}).changes)
    followed = [renames.path(path(old)) for old in ("A/F/a", "A/G/b", "A", "Q/q", "")]
    assert followed == [path(new) for new in ("Z/Y/a", "Z/G/b", "Z", "Q/q", "")]
    assert renames.key("1") == "1"


def test_empty_families_are_known_by_children_and_names():
    old = {"A/F/sst1 receptor": "", "A/G/x": "", "A/G/y": "", "A/F/Other": "", "B/H/Other": ""}
    new = {"A/F/SST1": "", "A/Z/x": "", "A/Z/y": "", "B/H/Other": "", "B/K/Other": ""}
    assert told(compare(old, new, polled=True)) == [
        ("family_added", "", "B/K"),
        ("family_added", "", "B/K/Other"),
        ("family_removed", "A/F/Other", ""),
        ("family_renamed", "A/F/sst1 receptor", "A/F/SST1"),
        ("family_renamed", "A/G", "A/Z"),
    ]


def test_a_file_says_nothing_of_empty_families():
    polled, imported = tree(OLD | {"A/F/empty": "", "C/I/empty": ""}, polled=True), tree(OLD)
    assert diff(polled, imported).changes == diff(imported, polled).changes == ()


@pytest.mark.parametrize(
    "vague", [{"": "1234567890"}, {"A": "12345678", "B": "90"}, edited("A/G/c") | {"A": "7", "": "8"}]
)
def test_labels_that_a_file_leaves_out_are_unknown(vague):
    for result in diff(tree(OLD), tree(vague)), diff(tree(vague), tree(OLD)):
        assert result.changes == result.explanations == ()


def test_a_subfamily_that_a_service_assigns_is_a_relabelling():
    result = compare({"A": "1", "A/a": "2"}, {"A/a": "12"}, polled=True)
    assert told(result) == [("relabelled", "A", "A/a")]


def test_composition_counts_both_releases_under_the_new_names():
    old, new = tree({"A/a": "1234", "A/b": "5", "B/c": "6"}), tree({"Z/a": "127", "Z/b": "35"})
    new = replace(new, proteins=(new.proteins[0]._replace(sequence="MKT"), *new.proteins[1:]))
    assert diff(old, new).composition == (
        (("B",), 1, 0, 0),
        (("B", "c"), 1, 0, 0),
        (("Z",), 5, 5, 3),
        (("Z", "a"), 4, 3, 1),
        (("Z", "b"), 1, 2, 1),
    )
