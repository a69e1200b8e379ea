from gpcrwatch.analysis.gene_models import check_gene_model
from gpcrwatch.analysis.numbering import human_receptors
from gpcrwatch.reports.gene_models import excerpts, track

ADRB2 = human_receptors().named("adrb2_human").sequence
BROKEN = ADRB2[:102] + ADRB2[137:]


def test_the_track_has_every_helix_and_keeps_names_as_text():
    drawn = track(check_gene_model(BROKEN, {"<b>": ADRB2}), "<i>", BROKEN)
    assert drawn.count('class="c0 block"') == 7 and drawn.count('class="c4 ring thin"') == 1
    assert "<b>" not in drawn and "<i>" not in drawn


def test_the_excerpt_shows_what_is_absent():
    first, _ = excerpts(check_gene_model(BROKEN, {"adrb2_human": ADRB2}), BROKEN)
    names, theirs, own = first.split("\n")
    assert "=TM3=" in names
    assert theirs == f"   88 {ADRB2[87:147]}"
    assert own == f"   88 {ADRB2[87:102]}<mark>{'-' * 35}</mark>{ADRB2[137:147]}"


def test_a_huge_extension_shows_only_its_ends():
    sequence = "DEKS" * 5000 + ADRB2
    assert len(list(excerpts(check_gene_model(sequence, {"adrb2_human": ADRB2}), sequence))) == 4
