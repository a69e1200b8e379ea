import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from gpcrwatch.common.errors import InputError
from gpcrwatch.storage import migrations
from gpcrwatch.storage.database import Database
from gpcrwatch.storage.releases import load_release, snapshots, store_release
from tests.support.releases import served

NEXT_FORMAT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    with op.batch_alter_table("snapshot", recreate="always") as batch:
        batch.add_column(sa.Column("remark", sa.String()))
    {then}
"""


def sql(path, query):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(query).fetchall()


@pytest.fixture
def filled(database):
    with database.write() as session:
        store_release(session, served()[0])
    return database


def add_migration(monkeypatch, tmp_path, then=""):
    head = migrations.revisions()[-1]
    folder = shutil.copytree(migrations.FOLDER.parent, tmp_path / "storage") / "migrations"
    (folder / "versions" / "9999_next.py").write_text(NEXT_FORMAT.format(head=head, then=then))
    monkeypatch.setattr(migrations, "FOLDER", folder)
    return head


def test_the_migrations_build_exactly_the_tables_of_the_models(database):
    with database.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), SQLModel.metadata) == []


def test_a_migration_is_preceded_by_a_backup_and_keeps_data_and_users_views(filled, monkeypatch, tmp_path):
    sql(filled.path, "CREATE VIEW mine AS SELECT label FROM releases")
    head = add_migration(monkeypatch, tmp_path)
    with closing(Database(filled.path)) as upgraded, upgraded.read() as session:
        assert load_release(session, snapshots(session)[0]) == served()[0]
    assert sql(filled.path, "SELECT * FROM mine") == [("2014-01-01",)]
    (backup,) = tmp_path.glob("*.bak")
    assert sql(backup, "SELECT * FROM alembic_version") == [(head,)]
    assert sql(backup, "SELECT count(*) FROM current_proteins") == [(533,)]


def test_a_migration_that_fails_changes_nothing(filled, monkeypatch, tmp_path):
    schema = sql(filled.path, "SELECT sql FROM sqlite_master")
    add_migration(monkeypatch, tmp_path, then="raise RuntimeError")
    with pytest.raises(RuntimeError):
        Database(filled.path)
    assert sql(filled.path, "SELECT sql FROM sqlite_master") == schema


def test_a_newer_format_is_refused(filled):
    sql(filled.path, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer gpcrwatch"):
        Database(filled.path)


@pytest.mark.parametrize(
    "make", [lambda path: path.write_text("notes " * 50), lambda path: sql(path, "CREATE TABLE t (x)")]
)
def test_a_file_that_is_not_ours_is_refused_and_left_alone(tmp_path, make):
    make(path := tmp_path / "other.db")
    content = path.read_bytes()
    with pytest.raises(InputError, match="not a gpcrwatch database"):
        Database(path)
    assert path.read_bytes() == content


def test_readers_and_backups_do_not_wait_for_a_writer(filled, tmp_path):
    with filled.write() as session:
        store_release(session, served()[2])
        with closing(Database(filled.path, busy_seconds=0.01)) as reader:
            with reader.read() as view:
                assert len(snapshots(view)) == 1
            reader.backup(tmp_path / "copy.db")
    assert sql(tmp_path / "copy.db", "SELECT label FROM releases") == [("2014-01-01",)]


def test_a_backup_overwrites_nothing(filled):
    with pytest.raises(InputError, match="already exists"):
        filled.backup(filled.path)
