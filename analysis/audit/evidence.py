"""What a curator would otherwise run BLAST for: neighbours, votes and a map."""

import numpy as np

from ...records.evidence import Evidence, MapPoint, Neighbour, Vote
from ...records.labels import LabelPath, shared_depth, within
from ...records.proteins import Protein
from ..alignment import local_matches
from .corpus import Corpus
from .suspicion import LabelComparison, Side

SAME_SPECIES = 3  # per label
POINTS_PER_LABEL, OTHER_POINTS = 24, 11


def neighbours(
    corpus: Corpus, entry: int, roles: list[tuple[int, str]], species: str = ""
) -> tuple[Neighbour, ...]:
    """Align the entry to others. One that has two roles is listed once, for the first."""
    chosen: dict[Protein, str] = {}
    for other, role in roles:
        same = corpus.proteins[other]
        chosen.setdefault(_reviewed(same, species)[0] if role == "same species" else same[0], role)
    matches = local_matches(corpus.sequences[entry], [protein.sequence for protein in chosen])
    return tuple(
        Neighbour(
            protein.accession or ("" if protein.entry_name else protein.key),
            protein.entry_name,
            protein.species,
            protein.labels,
            role,
            round(match.identity, 1),
            round(match.coverage, 1),
        )
        for (protein, role), match in zip(chosen.items(), matches, strict=True)
    )


def evidence_of(corpus: Corpus, comparison: LabelComparison, species: str | None = None) -> Evidence:
    """Gather the evidence on an entry, for its first protein unless the species of another is given."""
    entry, own, rival = comparison.entry, comparison.own, comparison.rival
    species = corpus.proteins[entry][0].species if species is None else species
    sides = [own, rival] if rival else [own]
    roles = [(side.reference, "reference") for side in sides]
    for side in sides:
        roles += [(other, "same species") for other in _same_species(corpus, entry, side.label, species)]
    roles += [(other, "nearest") for side in sides for other in side.neighbours[:1]]
    found = neighbours(corpus, entry, roles, species)
    if not rival:
        return Evidence(found)
    depth = shared_depth(own.label, rival.label)
    axes = (f"Similarity to {own.label[depth]}", f"Similarity to {rival.label[depth]}")
    return Evidence(found, _votes(own, rival), _family_map(corpus, entry, own, rival), axes)


def _reviewed(proteins: list[Protein], species: str) -> list[Protein]:
    return [protein for protein in proteins if protein.reviewed and protein.species == species]


def _same_species(corpus: Corpus, entry: int, label: LabelPath, species: str) -> list[int]:
    others = corpus.by_species.get((label, species), [])
    others = np.array(
        [one for one in others if one != entry and _reviewed(corpus.proteins[one], species)], int
    )
    return others[np.argsort(-corpus.similarity(entry, others), kind="stable")[:SAME_SPECIES]].tolist()


def _votes(own: Side, rival: Side) -> tuple[Vote, ...]:
    """Each model's support is the winner's share of what it gives to the two labels."""
    ballots = {
        "3-mer ridge regression": (own.support, rival.support),
        "nearest by alignment": (max(own.scores, default=0), max(rival.scores)),
        "reference by alignment": (own.reference_score, rival.reference_score),
    }
    votes = []
    for model, (keep, change) in ballots.items():
        share = max(keep, change, 0) / (max(keep, 0) + max(change, 0) or 1)
        votes.append(Vote(model, rival.label if change > keep else own.label, round(share, 2)))
    return tuple(votes)


def _family_map(corpus: Corpus, entry: int, own: Side, rival: Side) -> tuple[MapPoint, ...]:
    """Place proteins by their 3-mer similarity to the two references."""
    roles = {entry: "suspect"}
    for side, role in ((own, "label"), (rival, "proposed")):
        members = dict.fromkeys([side.reference, *side.neighbours, *corpus.sample(side.label).tolist()])
        for member in list(members)[:POINTS_PER_LABEL]:
            roles.setdefault(member, role)
    family = corpus.sample(own.label[: shared_depth(own.label, rival.label)]).tolist()
    others = [one for one in family if not any(within(corpus.paths[one], s.label) for s in (own, rival))]
    for other in others[:OTHER_POINTS]:
        roles.setdefault(other, "other")
    places = corpus.signatures.similarity(np.array([[*roles]]), np.array([[own.reference, rival.reference]]))
    return tuple(
        MapPoint(round(x, 2), round(y, 2), role)
        for (x, y), role in zip(places[0].clip(0, 1).tolist(), roles.values(), strict=True)
    )
