import re
import shlex
from dataclasses import replace

import pytest

from gpcrwatch.records.findings import FindingKind
from gpcrwatch.records.ledger import Outcome, Status
from gpcrwatch.records.lookups import Lookup
from gpcrwatch.records.report import StepState
from gpcrwatch.reports import write_report
from gpcrwatch.reports.appendix import best
from gpcrwatch.reports.cards import Findings
from gpcrwatch.reports.overview import Overview
from tests.support.reports import (
    BETA1,
    BETA2,
    HOSTILE,
    PTH1,
    Page,
    drawn,
    hostile_report,
    protein,
    release,
    report,
    results,
    step,
    suspect,
)


def test_the_summary_says_what_changed_what_is_new_and_what_went_wrong(tmp_path):
    steps = (
        step("audit"),
        step("screen", StepState.FAILED, "no memory"),
        step("motifs", StepState.SKIPPED, "too few"),
    )
    suspects = suspect(protein(1), status=Status.OPEN), suspect(protein(2))
    summary = drawn(report(steps=steps, findings=suspects, sample=True), tmp_path).text("summary")
    for words in (
        "GPCRdb 2026-09-22",
        "Sample data",
        "Proteins 10 +1 since 2026-01-01",
        "Changes 1",
        "New suspects 1",
        "Open suspects 2",
        "GPCR screen failed",
        "no memory",
        "Motif discovery skipped: too few",
    ):
        assert words in summary
    assert summary.index("r2_human") < summary.index("r1_human")


def test_a_real_report_does_not_call_itself_a_sample(tmp_path):
    assert "ample" not in drawn(report(), tmp_path).text()


@pytest.mark.parametrize("steps", [(), (step("audit", StepState.SKIPPED, "no sequences"),)])
def test_a_release_that_was_not_searched_does_not_look_clean(tmp_path, steps):
    text = drawn(report(steps=steps), tmp_path).text()
    assert "not analysed" in text
    assert "Nothing is open" not in text


def test_a_first_release_shows_its_composition_and_no_changes(tmp_path):
    page = drawn(report(release([protein(1), protein(2, PTH1)])), tmp_path)
    assert "First release" in page.text("summary")
    assert "Class B1 1" in page.text("summary")
    assert "Changes" not in page.text("summary")


def test_a_large_drop_comes_before_everything_else(tmp_path):
    old = release([protein(n) for n in range(10)] + [protein(n, PTH1) for n in range(10, 100)], "old")
    summary = drawn(report(release(old.proteins[5:]), old, sample=True), tmp_path).text("summary")
    assert summary.index("Class A lost 5 of its 10") < summary.index("Sample data")


def test_a_change_of_scope_is_announced(tmp_path):
    assert "Change of scope" in drawn(report(scope_changed=True), tmp_path).text("summary")


def test_a_relabelling_flows_between_the_families_where_the_paths_part(tmp_path):
    old = release([protein(n) for n in range(6)] + [protein(n, BETA2) for n in range(6, 12)], "old")
    new = release([p._replace(labels=BETA2) if n < 2 else p for n, p in enumerate(old.proteins)])
    page = drawn(report(new, old), tmp_path)
    assert "β1-adrenoceptor (2) β2-adrenoceptor (2)" in page.text("changes-relabelled")
    # Old, new, kept, moved in, moved out: the parent family lost nobody.
    assert "β1-adrenoceptor 6 4 4 · 2" in page.text("families")
    assert "› Adrenoceptors 12 12 12 · ·" in page.text("families")


def test_a_card_holds_all_the_evidence(tmp_path):
    lookups = {"P00001": Lookup("P00001", "active", gene="ADRB2", name="Beta-2 adrenergic receptor")}
    made = report(findings=(suspect(protein(1)),), lookups=lookups, results=results("P00001"))
    page = drawn(made, tmp_path)
    for words in (
        "It is closer to β2.",
        "Proposed Class A › Aminergic › Adrenoceptors › β2-adrenoceptor",
        "UniProt today ADRB2 · Beta-2 adrenergic receptor",
        "β2-adrenoceptor 91% 99%",
        "93% 0.25 consistent −71 large",
        "Helix: residues 33 to 58",
        "gpcrwatch review kP00001 confirm",
    ):
        assert words in page.text("kP00001")
    assert "https://gpcrdb.org/protein/r1_human/" in page.values("href")
    assert "https://www.uniprot.org/uniprotkb/P00001/entry" in page.values("href")


def test_konigs_shortlist_is_evidence_and_no_second_list(tmp_path):
    page = drawn(report(findings=(suspect(protein(1)),), results=results("P00002")), tmp_path)
    assert "CDV" not in page.text("kP00001")
    assert "P00002" not in page.text("classifiers-1")
    assert "The audit doubts 0" in page.text("classifiers-1")


def test_the_appendix_shows_both_papers(tmp_path):
    page = drawn(report(results=results("P00002")), tmp_path)
    assert "AAC SVM 0.990 0.980 0.970 0.990 0.751" in page.text("classifiers-1")
    assert "1. aac 5 1 2. other · 5" in page.text("classifiers-1")
    assert (
        page.text("liao").index("0.987")
        < page.text("liao").index("Liao’s forest")
        < page.text("liao").index("0.654")
    )
    assert "E = 1.0e-20" in page.text("motifs")
    assert "Motif 1: 11 to 16" in page.text("motifs")
    assert "seed = 7 evaluate.descriptors = aac, acc" in page.text("settings")


def test_a_protein_that_gpcrdb_lacks_gets_no_link_to_it(tmp_path):
    page = drawn(report(findings=(suspect(protein(1), FindingKind.MISSING_FROM_GPCRDB),)), tmp_path)
    assert not [link for link in page.values("href") if "gpcrdb.org/protein" in link]


def test_quiet_findings_are_no_suspects_and_are_still_accounted_for(tmp_path):
    suspects = (
        suspect(protein(1), status=Status.DISMISSED),
        suspect(protein(2, PTH1), FindingKind.NOT_JUDGED, summary="One member."),
        *(suspect(protein(n), FindingKind.SEQUENCE_DIFFERS, status=Status.BASELINE) for n in (3, 4)),
        suspect(protein(5), FindingKind.OBSOLETE_ACCESSION),
    )
    page = drawn(report(findings=suspects, steps=(step("audit"), step("screen"))), tmp_path)
    assert page.values("data-finding") == ["kP00001", "kP00005"]
    assert "New suspects 1" in page.text("summary")
    assert "r1_human" in page.text("dismissed")
    assert "PTH1 receptor One member." in page.text("not-judged")
    assert page.text("baseline").endswith("Class A › Aminergic › Adrenoceptors 2 2")
    assert "r3_human" not in page.text()


def test_the_track_record_counts_only_mislabels_that_upstream_fixed(tmp_path):
    closed = (
        *(suspect(protein(n), outcome=Outcome.FIXED_AS_PROPOSED) for n in (1, 2)),
        suspect(protein(3), outcome=Outcome.FIXED),
        suspect(protein(4), outcome=Outcome.GONE),
        suspect(protein(5), FindingKind.FRAGMENT, outcome=Outcome.FIXED),
    )
    page = drawn(report(closed=closed), tmp_path)
    assert "Fixed upstream 4 2 as proposed" in page.text("summary")
    assert "upstream fixed 3 probable mislabels, and gave 2 the label" in page.text("closed")


def test_long_lists_are_cut_with_their_true_count_and_every_kind_keeps_cards(tmp_path):
    proteins = [protein(n) for n in range(3000)]
    suspects = (*map(suspect, proteins[:1000]), suspect(proteins[-1], FindingKind.FRAGMENT))
    path = write_report(report(release(proteins), release(proteins[:9], "old"), findings=suspects), tmp_path)
    page = Page(path.read_text())
    assert "Showing 250 of 2,991" in page.text("changes-added")
    assert "of 1,001 have a card" in page.text("audit")
    assert "kP02999" in page.values("data-finding")
    assert path.stat().st_size < 1_500_000
    assert len(path.with_name("changes.tsv").read_text().splitlines()) == 1 + 2991


@pytest.mark.parametrize(
    "made",
    [hostile_report(), report(), report(release([])), report(release([protein(1, (), sequence="")]))],
    ids=["hostile", "plain", "empty", "unlabelled"],
)
def test_every_link_leads_somewhere_and_no_text_becomes_markup(tmp_path, made):
    path = write_report(made, tmp_path)
    (tmp_path / "index.html").touch()
    page = Page(path.read_text())
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    for link in page.values("href"):
        if link.startswith("#"):
            assert link[1:] in ids
        elif not link.startswith(("https://", "data:,")):
            assert (path.parent / link).is_file()
    assert [tag for tag, _ in page.elements if tag in ("script", "img")] == ["script"]
    assert not page.values("onerror") + page.values("src")


def test_the_command_to_copy_keeps_hostile_words_as_single_arguments():
    [line, _] = Findings(Overview(hostile_report())).cards[0].commands
    assert shlex.split(line) == [
        "gpcrwatch",
        "--config",
        HOSTILE,
        "review",
        "--",
        f"-{HOSTILE}flaggednew",
        "confirm",
    ]


def test_gpcrdbs_markup_displays(tmp_path):
    made = report(findings=(replace(suspect(protein(1, BETA1)), key=""),))
    assert "β<sub>1</sub>-adrenoceptor" in write_report(made, tmp_path).read_text()


def test_the_first_screen_leads_with_human_losses_and_the_highest_scores(tmp_path):
    def scored(number, score, status):
        one = suspect(protein(number), status=status)
        return replace(one, finding=replace(one.finding, score=score))

    proteins = [protein(n) for n in range(20)] + [protein(20, species="Mus musculus")]
    suspects = (scored(1, 0.3, Status.NEW), *(scored(n, 0.9 + n / 100, Status.OPEN) for n in range(2, 9)))
    page = drawn(report(release(proteins[:19]), release(proteins, "old"), findings=suspects), tmp_path)
    assert "1 human receptor removed: r19_human Proteins" in page.text("summary")
    assert "What to look at first r8_human 0.98" in page.text("summary")
    assert "r1_human" not in page.text("summary")


def test_a_table_that_is_cut_keeps_the_human_and_the_reviewed(tmp_path):
    others = [protein(n, species="Danio rerio", entry_name=f"z{n}", reviewed=n == 900) for n in range(999)]
    new, old = release([*others, protein(999)]), release(others[:1], "old")
    assert re.search(
        r"Family r999_human [^z]* z900 ", drawn(report(new, old), tmp_path).text("changes-added")
    )


def test_the_best_classifier_is_the_best_on_grouped_folds():
    (branch,) = results("key").evaluations
    one = branch.evaluation
    evaluation = replace(
        one,
        scores=(*one.scores, replace(one.scores[0], classifier="rf", mcc=0.9)),
        grouped_scores=(*one.grouped_scores, replace(one.scores[0], classifier="rf", mcc=0.8)),
        confusions=(*one.confusions, replace(one.confusions[0], classifier="rf")),
    )
    assert best(evaluation) == (evaluation.confusions[1], True, 0)
    tied = replace(evaluation, grouped_scores=(), scores=tuple(replace(s, mcc=1) for s in evaluation.scores))
    assert best(tied) == (evaluation.confusions[0], False, 1)
