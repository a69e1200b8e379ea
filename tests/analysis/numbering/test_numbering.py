import random

import pytest

from gpcrwatch.analysis.numbering import Numbering, Receptors, human_receptors, like_a_receptor, number
from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.records.gene_models import HELICES
from tests.support.releases import named, served

HUMAN = human_receptors()
ADRB2 = HUMAN.named("adrb2_human")


def noise(length, seed=0):
    return "".join(random.Random(seed).choices(AMINO_ACIDS, k=length))


def residues_at(sequence, numbering, *numbers):
    at = {each: position for position, each in numbering.numbers.items()}
    return "".join(sequence[at[each]] for each in numbers)


@pytest.mark.parametrize(
    ("name", "motif", "residues"),
    [
        ("adrb2_human", "DRY", "DRY"),
        ("adrb2_human", "PIF", "IPF"),
        ("adrb2_human", "CWxP", "CWLP"),
        ("glp1r_human", "HETx", "HETY"),
        ("glp1r_human", "PxxG", "PLLG"),
        ("grm5_human", "ionic lock", "KE"),
        ("grm5_human", "FxPKxY", "FVPKVY"),
        ("grm5_human", "TM3-ECL2 disulfide", "CC"),
        ("fzd4_human", "KTxxxW", "KTLHTW"),
        ("t2r14_human", "HSxxL", "HSCVL"),
        ("or1a1_human", "MAYDRY", "MAYDRA"),
    ],
)
def test_each_motif_has_its_residues(name, motif, residues):
    sequence = HUMAN.named(name).sequence
    (numbering,) = number([sequence])
    assert "".join(each for at, each in enumerate(sequence) if numbering.motif_at(at) == motif) == residues


def test_an_ortholog_is_numbered():
    sequence = named(served()[2], "drd2_mouse").sequence
    (numbering,) = number([sequence])
    assert residues_at(sequence, numbering, *(f"{helix}.50x50" for helix in range(1, 8))) == "NDRWPPP"
    assert numbering.segments[0][:2] == ("N-term", 0) and numbering.segments[-1].end == len(sequence)


def test_a_family_that_the_reference_lacks_is_numbered():
    left_out = [each for each in HUMAN.all if each.family in ("Opioid receptors", "Melatonin receptors")]
    others = Receptors(each for each in HUMAN.all if each not in left_out)
    agreeing = [
        found.numbers.get(at) == truth.numbering.numbers[at]
        for truth, found in zip(left_out, number([each.sequence for each in left_out], others), strict=True)
        for name, start, end in truth.spans
        if name in HELICES
        for at in range(start, end)
    ]
    assert sum(agreeing) > 0.93 * len(agreeing) > 800


def test_what_replaces_a_helix_gets_no_number():
    (numbering,) = number([ADRB2.sequence[:102] + noise(35) + ADRB2.sequence[137:]])
    assert not numbering.numbers.keys() & set(range(105, 134))
    assert numbering.numbers[157] == "4.50x50"


def test_other_proteins_get_nothing():
    others = [each.sequence for each in served()[3].proteins if each.is_gpcr is False][::12]
    odd = ["", "M", "X" * 400, "G" * 400, noise(35_000), HUMAN.named("fzd4_human").sequence[:180]]
    assert number(others + odd) == [Numbering()] * len(others + odd)


def test_any_piece_of_a_receptor_is_like_one():
    pieces = [HUMAN.named("grm1_human").sequence[:400], ADRB2.sequence[100:200], noise(400)]
    assert like_a_receptor(pieces).tolist() == [True, True, False]


def test_numbers_and_segments_stay_in_order_whatever_the_damage():
    rng, sequences = random.Random(0), []
    for receptor in rng.sample(HUMAN.all, 60):
        rate = rng.choice([0.05, 0.5])
        sequence = "".join(
            rng.choice(AMINO_ACIDS) if rng.random() < rate else each for each in receptor.sequence
        )
        start = rng.randrange(len(sequence))
        sequences.append(
            sequence[:start] + noise(rng.randrange(40), start) + sequence[start + rng.randrange(200) :]
        )
    for sequence, (segments, numbers, _) in zip(sequences, number(sequences), strict=True):
        edges = [0, *(edge for _, *span in segments for edge in span), len(sequence)]
        assert edges == sorted(edges)
        assert len(set(numbers.values())) == len(numbers)
        assert all(any(start <= at < end for _, start, end in segments) for at in numbers)
