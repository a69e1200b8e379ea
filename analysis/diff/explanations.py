"""Says what lies behind a diff's large changes, as far as the data tell."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...common.english import counted, listed, ranked
from ...records.changes import Change, ChangeKind, Explanation
from ...records.labels import show
from ...records.proteins import Protein
from .identities import named_after_accession, split_entry_name
from .losses import explain_drop, explain_removals
from .matching import ReleaseMatch

MANY = 5  # fewer changes of a kind explain themselves
MAX_GROUPS = 10


def explain(matched: ReleaseMatch, changes: Sequence[Change]) -> tuple[Explanation, ...]:
    drop = explain_drop(matched)
    explanations = [drop] if drop else []
    if len(matched.removed) >= (1 if drop else MANY):
        explanations.append(explain_removals(matched))
    for kind, verb, sentences in (
        (ChangeKind.ADDED, "added", _additions),
        (ChangeKind.RELABELLED, "relabelled", _relabellings),
        (ChangeKind.RENAMED, "renamed", _renames),
    ):
        keys = {change.new_key for change in changes if change.kind is kind}
        if len(keys) >= MANY:
            title = f"{counted(len(keys), 'entry')} {verb}"
            explanations.append(Explanation(title, tuple(sentences(matched, keys))))
    return tuple(explanation for explanation in explanations if explanation.sentences)


def _additions(matched: ReleaseMatch, keys: set[str]) -> Iterator[str]:
    added = matched.added
    if families := Counter(protein.labels[-1] for protein in added if protein.labels):
        yield f"Added to: {_tally(families)}."
    if any(protein.reviewed is not None for protein in added):
        yield f"Reviewed: {sum(bool(protein.reviewed) for protein in added):,} of {len(keys):,}."
    known = {p.species for p in matched.old.proteins} | {new.species for _, new in matched.pairs}
    if species := Counter(p.species for p in added if p.species and p.species not in known):
        yield f"{counted(len(species), 'species')} gained: {_tally(species)}."


def _relabellings(matched: ReleaseMatch, keys: set[str]) -> Iterator[str]:
    routes = Counter(
        f"from {show(old.labels) or 'no family'} to {show(new.labels) or 'no family'}"
        for old, new in matched.pairs
        if new.key in keys
    )
    for route, count in ranked(routes)[:MAX_GROUPS]:
        yield f"{count:,} went {route}."
    if len(routes) > MAX_GROUPS:
        yield f"The rest took {counted(len(routes) - MAX_GROUPS, 'other route')}."


def _renames(matched: ReleaseMatch, keys: set[str]) -> Iterator[str]:
    pairs = [(old, new) for old, new in matched.pairs if new.key in keys]
    causes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for old, new in pairs:
        cause, group = _cause(old, new)
        causes[cause][group] += 1
    for cause, count in ranked(Counter({cause: groups.total() for cause, groups in causes.items()})):
        yield f"{count:,} {cause}: {_tally(causes[cause])}."
    in_use = {protein.entry_name.upper() for protein in matched.new.proteins}
    if reused := sorted(old.entry_name for old, _ in pairs if old.entry_name.upper() in in_use):
        yield f"Old names that now belong to another protein: {listed(reused, MAX_GROUPS)}."


def _cause(old: Protein, new: Protein) -> tuple[str, str]:
    """Say why an entry name changed, and which other renames it belongs with."""
    (old_stem, old_code), (new_stem, new_code) = split_entry_name(old), split_entry_name(new)
    if named_after_accession(old) and not named_after_accession(new):
        return "took a mnemonic name, as entries do when reviewed", f"{old_stem} to {new_stem}"
    if old_code == new_code:
        return "took a new protein code", f"{old_stem} to {new_stem}"
    if old_stem != new_stem and not named_after_accession(old):
        return "changed both parts of the name", f"{old.entry_name} to {new.entry_name}"
    if old.species and new.species and old.species != new.species:
        return "followed a renamed species", f"{old.species} to {new.species}"
    return "took a new species code", f"{old_code} to {new_code}"


def _tally(counts: Counter[str]) -> str:
    return listed([f"{name} ({count:,})" for name, count in ranked(counts)], MAX_GROUPS)
