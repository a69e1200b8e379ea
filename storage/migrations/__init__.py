"""Alembic revisions, named `NNNN_what.py`. They import nothing of ours, so they never go stale."""

from pathlib import Path

from sqlalchemy import Connection, inspect

FOLDER = Path(__file__).parent


def revisions() -> list[str]:
    """Oldest first. Read from the file names, because importing alembic would slow every command."""
    return sorted(path.name[:4] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    # A view would break alembic's batch migrations, which rebuild a table under another name.
    # Users' own views are put back afterwards.
    quote = connection.dialect.identifier_preparer.quote_identifier
    kept = {
        name: inspect(connection).get_view_definition(name) for name in inspect(connection).get_view_names()
    }
    for name in kept:
        connection.exec_driver_sql(f"DROP VIEW {quote(name)}")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
    for statement in (FOLDER.parent / "views.sql").read_text(encoding="utf-8").split(";\n"):
        connection.exec_driver_sql(statement)
    for name in kept.keys() - inspect(connection).get_view_names():
        connection.exec_driver_sql(kept[name])
