"""The changes to the family tree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ...common.english import counted, listed, ranked
from ...records.changes import Change, ChangeKind
from ...records.labels import LabelPath, show
from ...records.proteins import Protein, Release
from .matching import ReleaseMatch, known_depth
from .trees import branches

MAX_PLACES = 20  # the families named as the origin or the end of members


class Traffic:
    """Where one release's families are, by their members and subfamilies, in the other release."""

    def __init__(
        self,
        members: Iterable[tuple[Protein, Protein]],
        singles: Iterable[Protein],
        counterparts: dict[LabelPath, LabelPath],
    ) -> None:
        self.counterparts = counterparts
        self.members: defaultdict[LabelPath, Counter[LabelPath]] = defaultdict(Counter)
        self.subfamilies: defaultdict[LabelPath, Counter[LabelPath]] = defaultdict(Counter)
        self.singles = Counter(branch for protein in singles for branch in branches(protein.labels))
        for (here, there), count in Counter((one.labels, other.labels) for one, other in members).items():
            for branch in branches(here):
                self.members[branch][there[: len(counterparts.get(branch, branch))]] += count
        for here, there in counterparts.items():
            self.subfamilies[here[:-1]][there[:-1]] += 1

    def places(self, path: LabelPath) -> tuple[Counter[LabelPath], str]:
        """Count the members, or else the subfamilies, that are elsewhere than in the family's counterpart."""
        places, noun = (
            (self.members[path], "member") if self.members[path] else (self.subfamilies[path], "subfamily")
        )
        elsewhere = {place: count for place, count in places.items() if place != self.counterparts.get(path)}
        return Counter({place: count for place, count in elsewhere.items() if place}), noun

    def tell(self, path: LabelPath, direction: str) -> str:
        places, noun = self.places(path)
        parts = [f"{counted(count, noun)} {direction} {show(place)}" for place, count in ranked(places)]
        return listed(parts, MAX_PLACES)


def family_changes(matched: ReleaseMatch) -> Iterator[Change]:
    old, new, successors = matched.old, matched.new, matched.tree.successors
    if len(successors) == len(old.families) == len(new.families) and all(
        a == b for a, b in successors.items()
    ):
        return
    leaving = Traffic(matched.pairs, matched.removed, successors)
    arriving = Traffic(
        ((after, before) for before, after in matched.pairs),
        matched.added,
        {after: before for before, after in successors.items()},
    )
    relabelled = [pair for pair in matched.pairs if matched.is_relabelled(*pair)]

    for path in _missing(old, new, leaving, (before for before, _ in relabelled)):
        places = len(leaving.places(path)[0])
        event = "Split" if places > 1 else "Merged"
        lost = leaving.singles[path]
        detail = _join(
            places and f"{event}: {leaving.tell(path, 'to')}", lost and f"{counted(lost, 'member')} removed"
        )
        yield Change(ChangeKind.FAMILY_REMOVED, old=show(path), old_path=path, detail=detail)

    for path in _missing(new, old, arriving, (after for _, after in relabelled)):
        gained = arriving.singles[path]
        detail = _join(arriving.tell(path, "from"), gained and counted(gained, "new member"))
        yield Change(ChangeKind.FAMILY_ADDED, new=show(path), new_path=path, detail=detail)

    for before, after in successors.items():
        moved = matched.tree.follow(before[:-1]) != after[:-1]
        renamed = before[-1] != after[-1]
        if moved or renamed:
            yield Change(
                ChangeKind.FAMILY_MOVED if moved else ChangeKind.FAMILY_RENAMED,
                old=show(before),
                new=show(after),
                old_path=before,
                new_path=after,
                detail=_join(
                    moved and renamed and "Also renamed",
                    leaving.tell(before, "to"),
                    arriving.tell(after, "from"),
                ),
            )


def _missing(
    release: Release, other: Release, traffic: Traffic, relabelled: Iterable[Protein]
) -> list[LabelPath]:
    """List the families that the other release lacks, and would have shown if it had them."""
    depth = known_depth(other)
    unmatched = [
        f.path for f in release.families if f.path not in traffic.counterparts and len(f.path) <= depth
    ]
    if other.scope:
        return unmatched
    # A file lists no empty family, and may leave labels blank: only a member can prove a family missing.
    proven = {branch for protein in relabelled for branch in branches(protein.labels)}
    proven.update(traffic.singles, (branch for path in traffic.counterparts for branch in branches(path)))
    return [path for path in unmatched if path in proven]


def _join(*parts: object) -> str:
    return "; ".join(str(part) for part in parts if part)
