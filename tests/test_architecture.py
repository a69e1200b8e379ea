"""Imports run only as docs/architecture.md draws them."""

import ast

import pytest

from tests.support.data import ROOT

# From the bottom up. A folder imports only from the rows before its own.
LAYERS = [
    {"common"},
    {"records"},
    {"analysis", "ledger", "reports", "sources", "storage"},
    {"models"},
    {"steps"},
    {"tasks"},
    {"daemon"},
]
MAY_IMPORT = {name: set().union(*LAYERS[:height]) for height, layer in enumerate(LAYERS) for name in layer}


def folders_imported(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield (
                *package[: len(package) - node.level + 1],
                *(node.module or node.names[0].name).split("."),
            )[0]
        elif isinstance(node, ast.Import | ast.ImportFrom) and "gpcrwatch" in ast.unparse(node):
            yield "an absolute import"


@pytest.mark.parametrize("folder", sorted(MAY_IMPORT))
def test_a_folder_imports_only_those_below_it(folder):
    found = {name for path in (ROOT / folder).rglob("*.py") for name in folders_imported(path)}
    assert found - MAY_IMPORT[folder] == {folder}


def test_migrations_import_nothing_of_ours():
    assert [
        name for path in (ROOT / "storage/migrations").rglob("*.py") for name in folders_imported(path)
    ] == []
