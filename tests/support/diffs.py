"""Small releases to compare, and a way to replay a diff."""

import datetime
import random
from collections import Counter

from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.records.changes import ChangeKind
from gpcrwatch.records.proteins import Protein, Release
from gpcrwatch.records.renames import Renames
from gpcrwatch.sources.tree import families_of

DAY = datetime.date(2025, 1, 1)


def sequence(seed, length=120):
    return "M" + "".join(random.Random(seed).choices(AMINO_ACIDS, k=length - 1))


def path(text):
    return tuple(filter(None, text.split("/")))


def protein(key, labels="A/a", **fields):
    usual = {"accession": key, "entry_name": f"n{key}_human", "species": "Homo sapiens"}
    return Protein(key, labels=path(labels), **usual | {"sequence": sequence(key)} | fields)


def release(*proteins, empty=(), polled=False):
    families = families_of([*(p.labels for p in proteins), *map(path, empty)])
    members = tuple(sorted(proteins, key=lambda p: p.key))
    return Release("test", "label", DAY, (), members, families, "query" if polled else "")


def tree(families, polled=False):
    """Make a release from {"A/a": "123"}, in which each character is a protein's accession."""
    proteins = [protein(key, labels) for labels, keys in families.items() for key in keys]
    return release(*proteins, empty=families, polled=polled)


def kinds(result):
    return Counter(change.kind.value for change in result.changes)


def told(result):
    """Give each change as (kind, old, new), with paths written A/a."""
    return [(c.kind.value, c.old.replace(" > ", "/"), c.new.replace(" > ", "/")) for c in result.changes]


def replay(old, result, arrivals):
    """Apply a diff. Only what was added is taken from `arrivals`, a mapping from keys to proteins."""
    renames = Renames([*result.changes, *result.rekeyed])
    proteins = {
        p.key: p._replace(key=renames.key(p.key), labels=renames.path(p.labels)) for p in old.proteins
    }
    families = {family.path for family in old.families}
    new_proteins, new_families = [], set()
    fields = {"renamed": "entry_name", "reaccessioned": "accession", "sequence_changed": "sequence"}
    for change in result.changes:
        match change.kind:
            case ChangeKind.ADDED:
                new_proteins.append(arrivals[change.new_key])
            case ChangeKind.REMOVED:
                del proteins[change.old_key]
            case ChangeKind.FAMILY_ADDED:
                new_families.add(change.new_path)
            case ChangeKind.FAMILY_REMOVED:
                families.remove(change.old_path)
            case ChangeKind.RELABELLED:
                proteins[change.old_key] = proteins[change.old_key]._replace(labels=change.new_path)
            case _ if change.old_key:
                field = change.field or fields[change.kind]
                assert getattr(proteins[change.old_key], field) == change.old
                proteins[change.old_key] = proteins[change.old_key]._replace(**{field: change.new})
    return (
        tuple(sorted([*proteins.values(), *new_proteins], key=lambda p: p.key)),
        sorted([*map(renames.path, families), *new_families]),
    )


def assert_replays(old, new, result):
    proteins, families = replay(old, result, {p.key: p for p in new.proteins})
    assert proteins == new.proteins
    assert set(families) == {family.path for family in new.families}
