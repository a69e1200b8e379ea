import re

from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.analysis.diff import sequence_edits
from gpcrwatch.records.changes import Change, ChangeKind
from gpcrwatch.records.edits import Edit
from gpcrwatch.reports.edits import edit_rows, in_place
from tests.support.reports import SEQUENCE


def change(old, new):
    return Change(ChangeKind.SEQUENCE_CHANGED, old=old, new=new, edits=sequence_edits(old, new).edits)


def test_an_edit_stands_among_its_neighbours():
    shown = in_place(change(SEQUENCE, SEQUENCE[:15] + "G" + SEQUENCE[16:]))
    assert '<span class="edit"><small>10</small>FLLAPN<del>R</del><ins>G</ins>SHAPDH</span> R16G' in shown


def test_a_long_extension_shows_only_its_ends():
    shown = in_place(change(SEQUENCE, SEQUENCE + "W" * 35_000))
    assert "<ins>WWWWWWWW…34,984 more…WWWWWWWW</ins></span>" in shown


def test_an_edit_that_is_left_out_is_not_drawn_as_unchanged():
    made = change("AKK" * 100, "GKK" * 100)
    drawn = "".join(re.findall('<span class="edit">(.*?)</span>', in_place(made)))
    assert drawn.count("A") == drawn.count("<del>A</del>") == 96
    assert "and 4 more edits in" in in_place(made)
    assert [row["position"] for row in edit_rows(made)] == list(range(1, 300, 3))


def test_edits_in_the_core_come_first_and_say_where_they_lie():
    edits = (Edit(1, 2, "W", "N-term"), Edit(40, 41, "W", "TM3", "3.50x50", 0.98, "DRY", True))
    shown = in_place(Change(ChangeKind.SEQUENCE_CHANGED, old="R" * 60, edits=edits))
    assert shown.index("R41W (TM3, 3.50x50, DRY, 98% conserved)") < shown.index("R2W (N-term)")


@given(
    st.lists(st.tuples(st.integers(0, 100), st.integers(0, 14), st.text("ACDWX", max_size=14)), max_size=3)
)
def test_the_edits_shown_turn_the_old_sequence_into_the_new(splices):
    new = SEQUENCE
    for start, length, residues in splices:
        new = new[:start] + residues + new[start + length :]
    made = change(SEQUENCE, new)
    rebuilt = SEQUENCE
    for start, end, residues, *_ in reversed(made.edits):
        rebuilt = rebuilt[:start] + residues + rebuilt[end:]
    assert rebuilt == new
