"""Joins between views use indexes. SQLite's own count of its steps tells, where a clock could not."""

import sqlite3
from contextlib import closing

import pytest

JOINS = [
    "current_proteins a JOIN current_proteins b USING ({})"
    " WHERE a.source = 'gpcrdb' AND b.source = 'uniprot'",
    "release_proteins a JOIN release_proteins b USING (source, {}) WHERE a.release < b.release",
    "screen_scores JOIN current_proteins USING (source, release, {})",
    "screen_scores a JOIN screen_scores b USING ({}) WHERE a.source = 'gpcrdb' AND b.source = 'uniprot'",
    "changes c JOIN release_proteins p USING (source, {}) WHERE p.release = c.old_release",
    "finding_members JOIN screen_scores USING (source, release, {})",
]


@pytest.mark.parametrize("column", ["accession", "protein", "entry_name"])
@pytest.mark.parametrize("join", JOINS)
def test_a_join_takes_a_few_steps_for_each_protein(demo_folder, join, column):
    with closing(sqlite3.connect(demo_folder / "demo.db")) as connection:
        (proteins,) = connection.execute("SELECT sum(proteins) FROM releases").fetchone()
        connection.set_progress_handler(lambda: True, 100 * proteins)  # interrupts the query
        assert connection.execute(f"SELECT count(*) FROM {join.format(column)}").fetchone()[0] > 0
