"""Give a GPCR its name, down to the deepest level that the evidence supports."""

from collections import Counter
from collections.abc import Sequence

from ...records.labels import GPCRDB_LEVELS, LabelPath, family_depth, shared_depth
from ...records.screening import UNPLACED, Name, Orthology
from ..homology import NONE, Sequences, best_first
from .confidence import RELATED, Weights, probabilities
from .evidence import Comparer
from .reference import Known, Reference

CONFIDENT = 0.5  # a receptor, or the lack of one, is stated from this probability on
SAME_FAMILY = 0.4  # the least identity for a family
TIE = 0.85  # a candidate with this share of the best score must agree on the family
SAME_SUBFAMILY = (
    0.4  # the share of its own score that a query needs to take a family from its nearest protein
)
FAMILY_DEPTH = family_depth(GPCRDB_LEVELS)


class Namer:
    def __init__(self, reference: Reference, weights: Weights) -> None:
        self.reference, self._weights, self._comparer = reference, weights, Comparer(reference)
        certain = [one for one in reference.proteins if one.certain]
        answers = Counter(sequence for sequence, _ in {(one.sequence, one.receptor) for one in certain})
        self._certain = {one.sequence: one for one in reversed(certain) if answers[one.sequence] == 1}

    def __call__(self, sequences: Sequence[str]) -> list[Name]:
        """Each name owes nothing to the other sequences."""
        if not sequences:
            return []
        queries = Sequences(sequences)
        evidence = self._comparer.compare(queries)
        chances = probabilities(evidence, self._weights)
        ranked = best_first(chances, evidence.candidates, evidence.scores, chances)
        columns = (*ranked, evidence.identity, evidence.nearest, evidence.nearest_score, queries.self_scores)
        return list(map(self._name, sequences, *(column.tolist() for column in columns)))

    def _name(
        self,
        sequence: str,
        candidates: list[int],
        scores: list[float],
        chances: list[float],
        identity: float,
        nearest_row: int,
        nearest_score: int,
        self_score: int,
    ) -> Name:
        receptors, proteins = self.reference.receptors, self.reference.proteins
        possible = {
            one: chance
            for one, chance in zip(candidates, chances, strict=True)
            if chance and one < len(receptors)
        }
        best = next(iter(possible), NONE)
        chance, of_none = possible.get(best, 0.0), 1 - sum(possible.values())
        nearest = proteins[nearest_row]
        if certain := self._certain.get(sequence):
            nearest, best = certain, certain.receptor
            chance, of_none = (0.0, 1.0) if best == NONE else (1.0, 0.0)

        receptor = receptors[best] if chance >= CONFIDENT else None
        if receptor and receptor.path:
            path = receptor.path
        elif certain and certain.labels and certain.in_gpcrdb:
            path = certain.labels
        else:
            path = self._shared_path(candidates, scores, identity)
        gpcr_class, family = _class_and_family(path, in_gpcrdb=True)
        related = nearest_score >= RELATED
        # The nearest protein's labels, which are UniProt's or stop short of a receptor, fill the rest.
        its_class, its_family = _class_and_family(nearest.labels, in_gpcrdb=nearest.in_gpcrdb)
        if related:
            gpcr_class = gpcr_class or its_class
        if (
            related
            and nearest_score >= SAME_SUBFAMILY * self_score
            and (its_class == gpcr_class or not nearest.in_gpcrdb)
        ):
            family = family or its_family

        if receptor:
            orthology = Orthology.ORTHOLOG if receptor.accession else Orthology.NONE
        else:
            orthology = Orthology.NONE if of_none >= CONFIDENT else Orthology.UNRESOLVED
        others = [receptors[one].name for one in possible if receptors[one] is not receptor]
        return Name(
            gpcr_class or UNPLACED,
            family or UNPLACED,
            nearest.name if related else "",
            receptor.name if receptor else "",
            receptor.accession if receptor else "",
            round(max(chance, of_none), 4),
            others[0] if others else "",
            orthology.value,
            receptors[best].basis if best != NONE else nearest.basis,
            path,
        )

    def _shared_path(self, candidates: list[int], scores: list[float], identity: float) -> LabelPath:
        """Give the best receptor's class, and the levels below it on which the close candidates agree."""
        paths = [
            (self._path(self.reference.proteins[one]), score)
            for one, score in zip(candidates, scores, strict=True)
            if score >= RELATED
        ]
        gpcr_class = next((path[:1] for path, _ in paths if path), ())
        tied = [path for path, score in paths if score >= TIE * max(scores)]
        if not tied or identity < SAME_FAMILY:
            return gpcr_class
        return tied[0][: min(FAMILY_DEPTH, *(shared_depth(tied[0], path) for path in tied))] or gpcr_class

    def _path(self, protein: Known) -> LabelPath:
        if protein.receptor != NONE:
            return self.reference.receptors[protein.receptor].path
        return protein.labels if protein.in_gpcrdb else ()


def _class_and_family(labels: LabelPath, *, in_gpcrdb: bool) -> tuple[str, str]:
    """UniProt's family and subfamily stand in for the two."""
    depth = FAMILY_DEPTH if in_gpcrdb or len(labels) == len(GPCRDB_LEVELS) else 2
    return "".join(labels[:1]), "".join(labels[depth - 1 : depth])
