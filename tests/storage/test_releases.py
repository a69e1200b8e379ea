import datetime
import tempfile
from contextlib import closing
from dataclasses import replace
from itertools import pairwise, permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpcrwatch.analysis.diff import diff
from gpcrwatch.records.proteins import Protein, Release
from gpcrwatch.sources.tree import families_of
from gpcrwatch.storage.changes import stored_changes
from gpcrwatch.storage.database import Database
from gpcrwatch.storage.releases import find_snapshot, load_release, snapshots, store_release
from gpcrwatch.tasks.compare import derive_changes
from gpcrwatch.tasks.imports import import_release
from tests.support.releases import changing, revised, served

TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=6)
FLAG = st.sampled_from([None, True, False])
PROTEIN = st.builds(
    Protein,
    key=st.sampled_from(["P1", "P2", "p2", "P3", "x_human"]),
    entry_name=TEXT,
    labels=st.lists(st.sampled_from(["A", "β", 'a "b"', "A > β"]), max_size=5).map(tuple),
    sequence=st.text("ACDX", max_size=12),
    name=TEXT,
    reviewed=FLAG,
    is_gpcr=FLAG,
)
CONTENTS = st.lists(PROTEIN, min_size=1, unique_by=lambda protein: protein.key).map(sorted).map(tuple)


def store(database, release):
    with database.write() as session:
        snapshot, is_new = store_release(session, release)
    return snapshot.label, is_new


@settings(max_examples=25)
@given(st.lists(CONTENTS, min_size=1, max_size=4, unique=True), st.randoms())
def test_releases_and_their_changes_read_back_whatever_the_order_of_arrival(contents, random):
    releases = [
        Release(
            "lab", f"v{n}", datetime.date(2020 + n, 1, 1), ("a",), each, families_of(p.labels for p in each)
        )
        for n, each in enumerate(contents)
    ]
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, "x.db"))) as database:
        for release in random.sample(releases, len(releases)):
            store(database, release)
            derive_changes(database, "lab")
        with database.read() as session:
            held = snapshots(session)
            assert [load_release(session, snapshot) for snapshot in held] == releases
            for (old, new), pair in zip(pairwise(held), pairwise(releases), strict=True):
                expected = diff(*pair)
                assert stored_changes(session, old.id, new.id) == [*expected.changes, *expected.rekeyed]


@pytest.mark.parametrize("contents", ["ABA", "AAB", "AABA", "ABBA", "AAAB"])
def test_imports_give_one_history_in_any_order(tmp_path, contents):
    releases = [
        Release("lab", f"v{n}", datetime.date(2010 + n, 1, 1), (), (Protein("P", name=each),), ())
        for n, each in enumerate(contents)
    ]
    expected = [each for n, each in enumerate(releases) if not n or contents[n] != contents[n - 1]]
    with closing(Database(tmp_path / "x.db")) as database:
        for number, order in enumerate(permutations(releases)):
            with database.write() as session:
                for release in order:
                    import_release(session, replace(release, source=str(number)), polled=False)
                held = [load_release(session, snapshot) for snapshot in snapshots(session, str(number))]
                assert [replace(each, source="lab") for each in held] == expected, order
                assert all(find_snapshot(session, str(number), each.label) for each in releases)


def test_changes_are_derived_again_when_the_code_has_changed(database):
    for release in served()[::2]:
        store(database, release)
    derive_changes(database, "gpcrdb")
    with database.write() as session:
        right = stored_changes(session, 1, 2)
        session.connection().exec_driver_sql("DELETE FROM change WHERE kind = 'renamed'")
        session.connection().exec_driver_sql("UPDATE comparison SET fingerprint = 'of a faulty diff'")
    derive_changes(database, "gpcrdb")
    with database.read() as session:
        assert stored_changes(session, 1, 2) == right


def test_only_a_repeat_of_the_release_before_is_not_new(database):
    first = served()[0]
    second = revised(first, changing("A3QNZ8", sequence="MKT"), days=0)
    outcomes = [store(database, each) for each in (first, replace(first, label="again"), second, first)]
    assert outcomes == [
        ("2014-01-01", True),
        ("2014-01-01", False),
        ("2014-01-01.2", True),
        ("2014-01-01.3", True),
    ]


def test_shifted_slugs_and_other_markup_are_no_new_release(database):
    first = served()[0]
    store(database, first)
    families = tuple(
        family._replace(slug="009", raw_name=f"<i>{family.raw_name}</i>") for family in first.families
    )
    assert store(database, replace(first, label="later", families=families)) == (first.label, False)


def test_uniprot_is_identified_by_its_header_and_its_scope(database):
    first = replace(served()[1], scope="one query")
    assert [
        store(database, each)
        for each in (
            first,
            first,
            replace(first, scope="another"),
            replace(first, scope="another"),
            replace(first, label="2014_02", scope="another"),
        )
    ] == [("2014_01", True), ("2014_01", False), ("2014_01.2", True), ("2014_01.2", False), ("2014_02", True)]


def test_an_unchanged_protein_is_stored_once(database):
    first = served()[0]
    store(database, first)
    store(database, revised(first, changing("A3QNZ8", entry_name="other_name")))
    with database.read() as session:
        count = session.connection().exec_driver_sql
        assert count("SELECT count(*) FROM record").scalar() == len(first.proteins) + 1
        assert count("SELECT count(*) FROM sequence").scalar() == len({p.sequence for p in first.proteins})
