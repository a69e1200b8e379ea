"""Explains what a release lost."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from ...common.english import counted, listed, percent, ranked
from ...records.changes import Explanation
from ...records.labels import LabelPath
from ...records.proteins import Protein
from .matching import ReleaseMatch

LARGE_DROP = 1 / 5
SHORT = 0.8  # of the median length of the family's kept members
MAX_NAMES = 300

_TRAITS: dict[str, Callable[[Protein], bool | None]] = {
    "start with methionine": lambda protein: protein.sequence[0] == "M" if protein.sequence else None,
    "are marked as fragments": lambda protein: protein.fragment,
    "were reviewed": lambda protein: protein.reviewed,
}


def explain_drop(matched: ReleaseMatch) -> Explanation | None:
    """Warn when over a fifth of the release or of a class is gone, however many others have arrived."""
    old, new, follow = matched.old.proteins, matched.new.proteins, matched.tree.follow
    old_sizes, new_sizes = (Counter(protein.labels[:1] for protein in side) for side in (old, new))
    removed = Counter(protein.labels[:1] for protein in matched.removed)
    moved: Counter[LabelPath] = Counter()
    for (before, after), count in Counter((a.labels[:1], b.labels[:1]) for a, b in matched.pairs).items():
        moved[before] += count * bool(after and follow(before)[:1] != after)

    def loss(lost: int, size: int) -> str:
        return f"lost {lost:,} of its {counted(size, 'entry')} ({percent(lost, size)})"

    sentences = []
    if len(matched.removed) > LARGE_DROP * len(old):
        sentences.append(f"The release {loss(len(matched.removed), len(old))} and now holds {len(new):,}.")
    for top, lost in ranked(removed + moved):
        # A release of one class has said it all already.
        if top and lost > LARGE_DROP * old_sizes[top] and not (sentences and len(old_sizes) == 1):
            now = f" and now holds {new_sizes[follow(top)]:,}" if follow(top) in new_sizes else ""
            elsewhere = f"; {moved[top]:,} went to other classes" if moved[top] else ""
            sentences.append(f"{top[0]} {loss(lost, old_sizes[top])}{now}{elsewhere}.")
    return Explanation("Large drop", tuple(sentences), large_drop=True) if sentences else None


def explain_removals(matched: ReleaseMatch) -> Explanation:
    """Compare the removed entries with the kept ones, and name what is hard to replace."""
    removed, kept = matched.removed, [before for before, _ in matched.pairs]
    sentences = [*_contrast(removed, kept), *_casualties(matched)]
    return Explanation(f"{counted(len(removed), 'entry')} removed", tuple(sentences))


def _contrast(removed: Sequence[Protein], kept: Sequence[Protein]) -> Iterator[str]:
    sequenced = [[protein for protein in side if protein.sequence] for side in (removed, kept)]
    if all(sequenced):
        is_partial = _partial_test(sequenced[1])
        gone, stayed = (sum(map(is_partial, side)) / len(side) for side in sequenced)
        if gone > 0.5 and gone > 2 * stayed:
            yield "This looks like a purge of fragments."
        yield _shares("are short for their family or lack a start", is_partial, *sequenced)
        lengths = [median(len(protein.sequence) for protein in side) for side in sequenced]
        yield f"Their median length is {lengths[0]:,.0f} residues, against {lengths[1]:,.0f} for the kept."
    for words, trait in _TRAITS.items():
        known = [[protein for protein in side if trait(protein) is not None] for side in (removed, kept)]
        if all(known):
            yield _shares(words, trait, *known)


def _partial_test(kept: Sequence[Protein]) -> Callable[[Protein], bool]:
    lengths: defaultdict[LabelPath, list[int]] = defaultdict(list)
    for protein in kept:
        lengths[protein.labels].append(len(protein.sequence))
    usual = {path: median(values) for path, values in lengths.items() if path}
    return lambda protein: (
        protein.sequence[0] != "M" or len(protein.sequence) < SHORT * usual.get(protein.labels, 0)
    )


def _shares(words: str, trait: Callable[[Protein], bool | None], *sides: Sequence[Protein]) -> str:
    gone, stayed = (percent(sum(1 for protein in side if trait(protein)), len(side)) for side in sides)
    return f"Of the removed entries, {gone} {words}, against {stayed} of the kept."


def _casualties(matched: ReleaseMatch) -> Iterator[str]:
    families = Counter(protein.labels[-1] for protein in matched.removed if protein.labels)
    if families:
        yield f"Removed from: {listed([f'{name} ({count:,})' for name, count in ranked(families)], 10)}."
    if reviewed := sorted(p.entry_name or p.key for p in matched.removed if p.reviewed):
        yield f"{counted(len(reviewed), 'reviewed entry')} lost: {listed(reviewed, MAX_NAMES)}."
    # A species that lives on under a new name is not lost.
    remaining = {p.species for p in matched.new.proteins} | {old.species for old, _ in matched.pairs}
    if species := sorted({protein.species for protein in matched.removed} - remaining - {""}):
        yield f"{counted(len(species), 'species')} lost: {listed(species, MAX_NAMES)}."
