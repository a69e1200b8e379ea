from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.analysis.diff import sequence_edits
from gpcrwatch.records.changes import Change, ChangeKind
from gpcrwatch.reports.edits import in_place
from tests.support.reports import SEQUENCE


def change(old, new):
    return Change(ChangeKind.SEQUENCE_CHANGED, old=old, new=new, edits=sequence_edits(old, new).edits)


def test_an_edit_stands_among_its_neighbours():
    shown = in_place(change(SEQUENCE, SEQUENCE[:15] + "G" + SEQUENCE[16:]))
    assert shown == '<span class="edit"><small>10</small>FLLAPN<del>R</del><ins>G</ins>SHAPDH</span>'


def test_a_long_extension_shows_only_its_ends():
    shown = in_place(change(SEQUENCE, SEQUENCE + "W" * 35_000))
    assert shown.endswith("<ins>WWWWWWWW…34,984 more…WWWWWWWW</ins></span>")


def test_an_edit_that_is_left_out_is_not_drawn_as_unchanged():
    assert in_place(change("AKK" * 30, "GKK" * 30)).endswith("<del>A</del><ins>G</ins>KK</span>")


@given(
    st.lists(st.tuples(st.integers(0, 100), st.integers(0, 14), st.text("ACDWX", max_size=14)), max_size=3)
)
def test_the_edits_shown_turn_the_old_sequence_into_the_new(splices):
    new = SEQUENCE
    for start, length, residues in splices:
        new = new[:start] + residues + new[start + length :]
    made = change(SEQUENCE, new)
    rebuilt = SEQUENCE
    for start, end, residues in reversed(made.edits):
        rebuilt = rebuilt[:start] + residues + rebuilt[end:]
    assert rebuilt == new
