"""What a curator would otherwise build by hand: neighbours, the best hits and a gene tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...records.evidence import Evidence, GeneTree, Leaf, Neighbour, pack
from ...records.labels import LabelPath, within
from ...records.proteins import Protein
from ..homology import NONE, align, distances, neighbour_joining, stack
from .diagnosis import Diagnosis
from .placement import UNRELATED

HITS, SAME_SPECIES = 5, 3
TREE_MEMBERS, TREE_NEIGHBOURS, TREE_HITS = 5, 3, 3  # neighbours are per label
MOST_COLUMNS = 1200  # keeps a page of giants small


class Relatives(NamedTuple):
    """The entries that stand for one label."""

    label: LabelPath
    reference: int  # or NONE
    nearest: list[int]


class EvidenceGatherer:
    """Shows no protein that is listed itself, other than a finding's own members."""

    def __init__(self, diagnosis: Diagnosis) -> None:
        self.corpus, self._diagnosis, self._listed = diagnosis.corpus, diagnosis, diagnosis.listed

    def relatives(self, entry: int, label: LabelPath) -> Relatives:
        corpus = self.corpus

        def closest(others: np.ndarray, count: int) -> list[int]:
            others = np.unique(others[~self._listed[others] & (others != entry) & (others != NONE)])
            others = (
                others[[within(corpus.paths[other], label) for other in others]] if len(others) else others
            )
            return others[np.argsort(-corpus.similarity(entry, others), kind="stable")[:count]].tolist()

        nearest = closest(
            np.append(self._diagnosis.neighbours.entries[entry], corpus.sample(label)), TREE_NEIGHBOURS
        )
        return Relatives(label, (closest(corpus.representatives(label), 1) + nearest + [NONE])[0], nearest)

    def hits(self, entry: int) -> list[int]:
        """Give the best hit of each of the labels that the entry is most like."""
        (found,), (scores,) = self._diagnosis.placement.hits(np.array([entry]))
        best: dict[LabelPath, int] = {}
        for hit in found[(scores >= UNRELATED) & ~self._listed[found]].tolist():
            best.setdefault(self.corpus.paths[hit], hit)
        return list(best.values())[:HITS]

    def evidence(self, members: Sequence[int], sides: Sequence[Relatives]) -> Evidence:
        """Gather the evidence on the first of a finding's entries, with a tree that holds the others too."""
        corpus, entry = self.corpus, members[0]
        species = corpus.proteins[entry][0].species
        roles = [(side.reference, "reference") for side in sides]
        roles += [
            (other, "same species") for side in sides for other in self._same_species(entry, side.label)
        ]
        roles += [(other, "nearest") for side in sides for other in side.nearest[:1]]
        chosen = _first_roles(roles)  # one that has two roles is listed once
        hits = self.hits(entry)
        found = self.neighbours(
            [entry] * (len(chosen) + len(hits)),
            [*chosen, *hits],
            [*chosen.values(), *["reference"] * len(hits)],
            species,
        )

        shown = [members[at] for at in sorted({*np.linspace(0, len(members) - 1, TREE_MEMBERS).astype(int)})]
        leaves = [(member, "member") for member in shown]
        # Only what aligns better than chance has a place in a tree.
        related = [
            other for other, one in zip([*chosen, *hits], found, strict=True) if one.score >= UNRELATED
        ]
        sides = [side for side in sides if {side.reference, *side.nearest} & {*related}]
        leaves += [(other, "reference") for other in (*(side.reference for side in sides), *hits[:TREE_HITS])]
        leaves += [(other, "nearest") for side in sides for other in side.nearest[:TREE_NEIGHBOURS]]
        scores = dict(zip([*chosen, *hits], (one.score for one in found), strict=True))
        tree = self._tree(_first_roles(leaves), scores)
        return Evidence(
            tuple(found[: len(chosen)]),
            hits=tuple(sorted(found[len(chosen) :], key=lambda one: -one.score)),
            tree=tree,
        )

    def neighbours(
        self, entries: Sequence[int], others: Sequence[int], roles: Sequence[str], species: str = ""
    ) -> list[Neighbour]:
        """Align each entry to the other in the same place."""
        sequences, found = self.corpus.sequences, []
        aligned = align(sequences, sequences, entries, others)
        coverage = 100 * aligned.spans[:, 0] / sequences.lengths[list(entries)]
        measures = zip(
            aligned.identity.round(1).tolist(),
            coverage.round(1).tolist(),
            aligned.scores.tolist(),
            strict=True,
        )
        for other, role, measured in zip(others, roles, measures, strict=True):
            same = self.corpus.proteins[other]
            protein = _reviewed(same, species)[0] if role == "same species" else same[0]
            accession = protein.accession or ("" if protein.entry_name else protein.key)
            found.append(
                Neighbour(
                    accession, protein.entry_name, protein.species, self.corpus.paths[other], role, *measured
                )
            )
        return found

    def _same_species(self, entry: int, label: LabelPath) -> list[int]:
        corpus = self.corpus
        species = corpus.proteins[entry][0].species
        others = [
            one
            for one in corpus.by_species.get((label, species), [])
            if one != entry and not self._listed[one]
        ]
        others = np.array([one for one in others if _reviewed(corpus.proteins[one], species)], int)
        return others[np.argsort(-corpus.similarity(entry, others), kind="stable")[:SAME_SPECIES]].tolist()

    def _tree(self, roles: dict[int, str], scores: dict[int, int]) -> GeneTree | None:
        """Stack the leaves on the reference that aligns best, and join them by their distances there."""
        corpus, entries = self.corpus, list(roles)
        references = [entry for entry in entries if roles[entry] == "reference"]
        if len(entries) < 3 or not references:
            return None
        rows = stack(corpus.sequences, entries, max(references, key=scores.__getitem__))
        covered = np.append(0, np.cumsum((rows != ord("-")).mean(axis=0) + (rows[0] != ord("-"))))
        start = (
            (covered[MOST_COLUMNS:] - covered[:-MOST_COLUMNS]).argmax() if len(covered) > MOST_COLUMNS else 0
        )
        rows = rows[:, start : start + MOST_COLUMNS]
        parents, lengths = neighbour_joining(distances(rows))
        proteins = [corpus.proteins[entry][0] for entry in entries]
        leaves = (
            Leaf(one.entry_name or one.accession or one.key, one.species, corpus.paths[entry], roles[entry])
            for entry, one in zip(entries, proteins, strict=True)
        )
        alignment = pack([row.tobytes().decode() for row in rows])
        return GeneTree(
            tuple(leaves), tuple(parents), tuple(round(length, 3) for length in lengths), alignment
        )


def _first_roles(roles: list[tuple[int, str]]) -> dict[int, str]:
    chosen: dict[int, str] = {}
    for entry, role in roles:
        if entry != NONE:
            chosen.setdefault(entry, role)
    return chosen


def _reviewed(proteins: list[Protein], species: str) -> list[Protein]:
    return [protein for protein in proteins if protein.reviewed and protein.species == species]
