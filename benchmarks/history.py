"""What a release costs in the database, and a diff beside reading the two releases from it."""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.measure import print_table
from benchmarks.releases import grown, real, shifted
from gpcrwatch.analysis.diff import diff
from gpcrwatch.storage.database import Database
from gpcrwatch.storage.releases import load_release, snapshots, store_release


def store(database, release):
    """Give the size of the database afterwards."""
    with database.write() as session:
        assert store_release(session, release)[1]
        pragma = session.connection().exec_driver_sql
        return pragma("PRAGMA page_count").scalar() * pragma("PRAGMA page_size").scalar()


def main(data: Path) -> None:
    rows = []
    receptors = real(data)[0]
    for first in (receptors, grown(receptors, 125_000)):
        size = len(first.proteins)
        with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, "x.db"))) as database:
            # Each of these differs in one protein, since an exact repeat would not be stored.
            sizes = [store(database, shifted(first, month, share=1.5 / size)) for month in range(6)]
            store(database, shifted(first, 7))
            start = time.perf_counter()
            with database.read() as session:
                pair = [load_release(session, snapshot) for snapshot in snapshots(session)[-2:]]
            read = time.perf_counter()
            diff(*pair)
            times = f"{read - start:.2f}", f"{time.perf_counter() - read:.2f}"
        rows.append(
            [f"{size:,}", f"{sizes[0] / 1e6:.0f}", f"{(sizes[-1] - sizes[0]) / 5 / size:.1f}", *times]
        )
    header = [
        "Proteins",
        "First release (MB)",
        "Bytes per unchanged protein",
        "Reading two (s)",
        "Diff, 1% changed (s)",
    ]
    print_table("The history database", header, rows)
