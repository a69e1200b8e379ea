from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from gpcrwatch.analysis.audit import audit
from gpcrwatch.common.errors import TooLittleData
from gpcrwatch.records.findings import Finding, FindingKind
from gpcrwatch.records.proteins import HUMAN, Protein

FINDINGS = TypeAdapter(list[Finding])
PIECES = [
    "MGQPGNGSAFLLAPNRSHAPDHDVTQ",
    "QRDEVWVVGMGIVMSLIVLAIVFGNVLVITAIAKFERLQTVTNYF",
    "WCH",
    "XXXXXX",
    "A" * 40,
]
LABELS = st.lists(st.sampled_from("ab"), max_size=3).map(tuple)
ANY_PROTEIN = st.builds(
    Protein,
    key=st.just(""),
    species=st.sampled_from(["", HUMAN, "Mus musculus"]),
    labels=LABELS,
    sequence=st.lists(st.sampled_from(PIECES), max_size=4).map("".join),
    reviewed=st.sampled_from([None, True, False]),
)


@pytest.mark.parametrize("proteins", [[], [Protein("a", sequence="MKT"), Protein("b", labels=("x",))]])
def test_nothing_to_audit_is_an_error(proteins):
    with pytest.raises(TooLittleData, match="both a sequence and a label"):
        audit(proteins)


@settings(max_examples=40)
@given(st.lists(ANY_PROTEIN, min_size=4, max_size=25))
def test_odd_sets_give_sound_findings_in_any_order(proteins):
    proteins = [Protein("first", labels=("a",), sequence="M"), *proteins]
    proteins = [protein._replace(key=f"p{row}") for row, protein in enumerate(proteins)]
    findings = audit(proteins)
    assert findings == audit(proteins[::-1])
    assert FINDINGS.validate_json(FINDINGS.dump_json(findings, warnings="error")) == findings
    order = [(list(FindingKind).index(one.kind), -one.score) for one in findings]
    assert order == sorted(order)
    labels = {protein.key: protein.labels for protein in proteins}
    for finding in findings:
        assert 0 <= finding.score <= 1
        assert len(finding.member_summaries) == len(finding.members) * (len(finding.members) > 1)
        assert not finding.members or labels[finding.members[0]] == finding.label


@settings(max_examples=40)
@given(st.lists(st.tuples(ANY_PROTEIN, st.none() | LABELS), max_size=25))
def test_a_trusted_protein_is_never_listed_for_its_label(rows):
    proteins = [protein._replace(key=f"p{row}") for row, (protein, _) in enumerate(rows)]
    trusted = {f"p{row}": label for row, (_, label) in enumerate(rows) if label is not None}
    findings = audit([Protein("first", labels=("a",), sequence="M"), *proteins], trusted=trusted)
    about_labels = [one for one in findings if one.kind in ("mislabel", "outlier", "no_subtype_fits")]
    assert not trusted.keys() & {key for one in about_labels for key in one.members}


def test_findings_depend_on_neither_row_order_nor_keys(database):
    database.change("adrb2_mouse", labels=database.label("adrb1"))
    database.change("drd1_rat", labels=database.label("crfr1"))
    aliases = dict(zip(database, map(str, database.rng.permutation(len(database))), strict=True))
    expected = [replace(one, members=tuple(map(aliases.get, one.members))) for one in database.audit()]
    assert len(expected) == 2
    assert audit(sorted(one._replace(key=aliases[key]) for key, one in database.items())) == expected


def test_identical_proteins_count_as_one_sequence(database):
    findings = audit([database["adrb2_rat"]._replace(key=str(number)) for number in range(500)])
    assert [one.kind for one in findings] == ["not_judged"]


def test_titin_sized_and_unknown_sequences_are_ordinary(database):
    giant = "".join(database.rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), 35_000))
    database.derive("giant", "adrb2_rat", 0, sequence=giant, labels=("Giants",))
    for number in range(2):
        database.derive(f"giant{number}", "giant", 0.05)
    database.derive("unknown", "adrb2_rat", 0, sequence="X" * 300 + "UOJBZ")
    database.change("giant1", labels=database.label("adrb2"))
    assert {one.members[0] for one in database.audit() if one.members} == {"giant1", "unknown"}
