import random

import pytest

from gpcrwatch.analysis.full_audit import full_audit
from gpcrwatch.analysis.gene_models import check_gene_model, check_proteins
from gpcrwatch.analysis.numbering import human_receptors, number
from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.records.gene_models import HELICES
from gpcrwatch.records.proteins import HUMAN, Protein
from tests.support.releases import named, served

SAMPLE = served()[2]
ADRB2 = human_receptors().named("adrb2_human").sequence
MOUSE = named(SAMPLE, "adrb2_mouse")
FAMILY = [each for each in SAMPLE.proteins if each.labels == MOUSE.labels]


def noise(length, seed=0):
    return "".join(random.Random(seed).choices(AMINO_ACIDS, k=length))


def mutated(sequence, seed, rate=0.05):
    rng = random.Random(seed)
    return sequence[0] + "".join(
        rng.choice(AMINO_ACIDS) if rng.random() < rate else each for each in sequence[1:]
    )


def added(key, sequence, species="", **fields):
    return Protein(key, species=species or f"Species {key}", labels=MOUSE.labels, sequence=sequence, **fields)


def found(*proteins, among=FAMILY, **options):
    return {each.members[0]: each for each in check_proteins([*among, *proteins], **options).findings}


@pytest.mark.parametrize(
    ("sequence", "kind", "defect", "segments", "words"),
    [
        (
            ADRB2[:102] + ADRB2[137:],
            "missing_helices",
            "deletion",
            "TM3",
            "TM3 is absent: 35 residues deleted",
        ),
        (ADRB2[:66] + noise(31) + ADRB2[97:], "missing_helices", "replacement", "TM2", "TM2 is replaced"),
        (
            ADRB2[:160] + noise(40) + ADRB2[160:],
            "sequence_defect",
            "insertion",
            "TM4",
            "40 residues inserted",
        ),
        (ADRB2[:250] + noise(90), "missing_helices", "foreign_end", "TM6 TM7", "frameshift"),
        (ADRB2[:250], "fragment", "missing_end", "TM6 TM7", "163 residues missing at the C-terminus"),
        (ADRB2[100:], "fragment", "missing_end", "TM1 TM2", "100 residues missing at the N-terminus"),
        (noise(300) + ADRB2, "sequence_defect", "extension", "N-term", "300 foreign residues"),
        (ADRB2[:200] + "X" * 30 + ADRB2[230:], "sequence_defect", "unknown_residues", "TM5", "30 residues"),
        (
            ADRB2 + human_receptors().named("ccr2_human").sequence,
            "sequence_defect",
            "chimera",
            "C-term",
            "ccr2",
        ),
    ],
)
def test_each_defect_is_told_with_its_place(sequence, kind, defect, segments, words):
    (finding,) = found(added("new", sequence)).values()
    (only,) = finding.gene_model.defects
    assert (finding.kind, only.type, only.segments) == (kind, defect, tuple(segments.split()))
    assert words in finding.summary and "against adrb2_human" in finding.summary
    assert 1 <= only.start <= only.end <= len(sequence)
    assert check_gene_model(sequence, {"adrb2_human": ADRB2}).defects == (only,)


def test_helices_broken_at_random_are_found_and_little_else():
    rng, broken, helices = random.Random(0), {}, {}
    hosts = rng.sample([each for each in SAMPLE.proteins if each.species in (HUMAN, "Mus musculus")], 60)
    for protein, (segments, *_) in zip(hosts, number([each.sequence for each in hosts]), strict=True):
        helices[protein.key], start, end = rng.choice([each for each in segments if each.name in HELICES])
        filler = rng.choice(["", noise(end - start, start)])
        broken[protein.key] = protein._replace(
            sequence=protein.sequence[:start] + filler + protein.sequence[end:]
        )
    findings = found(among=[broken.get(each.key, each) for each in SAMPLE.proteins])
    named_rightly = [
        key for key, helix in helices.items() if key in findings
        if any(helix in each.segments for each in findings[key].gene_model.defects)
    ]  # fmt: skip
    assert len(named_rightly) >= 58
    assert len(findings.keys() - broken.keys()) < 0.03 * len(SAMPLE.proteins)


def test_a_short_tail_and_a_missing_methionine_are_only_columns():
    findings, checks = check_proteins([*FAMILY, added("short", ADRB2[3:360])])
    assert not findings
    assert checks["short"] == ("adrb2_human", 86, 3, 53)


def test_what_the_source_calls_a_fragment_is_no_finding():
    assert not found(added("known", ADRB2[:250], fragment=True))


def test_a_loop_that_a_lineage_shares_is_natural_but_a_lost_helix_never():
    def lineage(sequence, size):
        return [added(str(n), mutated(sequence, n)) for n in range(size)]

    looped = ADRB2[:250] + noise(120) + ADRB2[250:]
    assert len(found(*lineage(looped, 1))) == 1
    assert not found(*lineage(looped, 3))
    assert len(found(*lineage(ADRB2[:102] + ADRB2[137:], 3))) == 3


def test_a_short_receptor_under_a_broad_label_is_complete():
    receptors = [human_receptors().named(f"agra{n}_human") for n in (1, 2, 3)]
    proteins = [added(each.entry_name, mutated(each.sequence, 0), HUMAN) for each in receptors]
    assert not found(*proteins, among=())


def test_the_most_harmful_come_first_and_an_intact_copy_is_named():
    findings = found(
        added("spare", ADRB2[:150], MOUSE.species),
        added("only", ADRB2[:200]),
        added("reviewed", ADRB2[:250], reviewed=True),
        added("human", noise(200) + ADRB2, HUMAN),
    )
    assert list(findings) == ["human", "reviewed", "only", "spare"]
    assert findings["spare"].summary.endswith("Its species has an intact copy, adrb2_mouse.")
    assert findings["only"].summary.endswith("Its species has no intact copy.")
    assert (
        "adrb2_mouse"
        not in found(added("spare", ADRB2[:150], MOUSE.species), doubted={MOUSE.key})["spare"].summary
    )


@pytest.mark.parametrize("species", ["", "unknown"])
def test_proteins_that_are_no_receptors_are_checked_without_segments(species):
    whole = "M" + noise(500)
    family = [added(str(n), mutated(whole, n)) for n in range(4)]
    family += [
        added("cut", whole[:200] + whole[240:]),
        added("half", whole[:260]),
        added("alien", noise(300, 1)),
    ]
    findings = found(among=[each._replace(species="") for each in family] if species else family)
    told = {key: [(d.type, d.segments) for d in each.gene_model.defects] for key, each in findings.items()}
    assert told == {"cut": [("deletion", ())], "half": [("missing_end", ())]}


def test_two_proteins_that_disagree_accuse_neither():
    whole = noise(500)
    assert not found(added("whole", whole), added("half", whole[:250]), among=())


def test_row_order_changes_nothing():
    proteins = [*SAMPLE.proteins[::3], added("cut", ADRB2[:250])]
    assert check_proteins(proteins) == check_proteins(proteins[::-1])


def test_odd_input_gives_no_finding():
    odd = [
        added("titin", noise(35_000)),
        added("one", "M"),
        added("x", "X" * 90),
        added("none", ""),
        Protein("bare"),
    ]
    assert not found(*odd) and not found(*odd, among=()) and not found(among=())
    assert check_gene_model(ADRB2, {}).sentence == check_gene_model("", {"a": ADRB2}).sentence == ""


def test_the_audit_has_one_finding_about_a_sequence_even_without_close_orthologs():
    whole = noise(400)
    remote = [
        Protein(str(n), labels=("Other", "family"), sequence=mutated(whole, n, 0.3)[: 400 if n else 150])
        for n in range(8)
    ]
    findings, _ = full_audit([*FAMILY, *remote, added("cut", ADRB2[:200])], reference_species=HUMAN, seed=0)
    listed = [
        (*each.members, each.kind, len(each.gene_model.defects)) for each in findings if each.gene_model
    ]
    assert sorted(listed) == [("0", "fragment", 1), ("cut", "fragment", 1)]
    assert sum(each.kind == "fragment" for each in findings) == 2
