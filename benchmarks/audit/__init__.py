"""The label audit against DIAMOND, cleanlab and kernel ridge regression, on planted errors."""

import json
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from gpcrwatch.records.labels import show

from ..measure import GPCRWATCH, print_table, run
from .planting import gpcrdb, one_family, other_class, other_family, plant, swissprot, tenfold
from .rivals import Rivals, diamond

SEEDS = (101, 102, 103)  # the audit was tuned on seeds 0 to 9
MEASURES = ["Mistakes", "Missed", "False alarms", "Found", "True label proposed"]
SCORE_BINS = (0.2, 0.5, 0.8, 0.95, 1.0)


def main(data: Path) -> None:
    accuracy(data)
    speed(data)


def accuracy(data):
    with tempfile.TemporaryDirectory() as name:
        planted_in_gpcrdb(gpcrdb(data), Path(name))
        planted_in_swissprot(data, Path(name))
    findings = json.loads(
        run(*GPCRWATCH, "audit", data / "gpcrdb" / "all-species.tsv.gz", "--format", "json").output
    )
    kinds = Counter(finding["kind"] for finding in findings)
    print_table("Audit: untouched GPCRdb", ["Kind", "Findings"], [*kinds.items(), ("all", len(findings))])


def planted_in_gpcrdb(truth, folder):
    rivals = Rivals(truth.proteins, folder)
    methods = {
        "DIAMOND, ten best hits": rivals.by_diamond,
        "cleanlab, ten neighbours by 5-mers": rivals.by_neighbours,
        "cleanlab, logistic regression of digrams": rivals.by_digrams,
        "kernel ridge on 5-mers": rivals.by_ridge,
    }
    anonymous = truth._replace(proteins=[protein._replace(species="") for protein in truth.proteins])
    trials = {
        "2%, siblings": (truth, {}, methods),
        "0.5%, siblings": (truth, {"rate": 0.005}, methods),
        "10%, siblings": (truth, {"rate": 0.1}, methods),
        "2%, groups of 2 to 5 near-copies": (truth, {"near_copies": rivals.near_copies}, methods),
        "2%, across families": (truth, {"swaps": other_family}, {}),
        "2%, across classes": (truth, {"swaps": other_class}, {}),
        "2%, siblings, species hidden": (anonymous, {}, {}),
    }
    rows, calibration = [], []
    for errors, (shown, how, others) in trials.items():
        planted = [plant(truth, seed, **how) for seed in SEEDS]
        found = [mislabels(audit(shown, labels, folder)) for labels in planted]
        rows += compare(errors, truth, planted, found, others)
        if others and "near_copies" not in how:
            calibration.append([errors, *share_planted(truth, planted, found)])
    print_table(
        "Audit: errors planted in GPCRdb, means of three seeds", ["Errors", "Method", *MEASURES], rows
    )
    bins = [f"{low} to {high}" for low, high in pairwise(SCORE_BINS)]
    print_table("Audit: share of mislabels that were planted, by score", ["Errors", *bins], calibration)


def planted_in_swissprot(data, folder):
    sets = {
        "one Pfam domain": swissprot(data, lambda one: (one.pfam,) * bool(one.pfam and ";" not in one.pfam)),
        "GPCR group": swissprot(data, lambda one: one.labels * bool(one.is_gpcr), ["group"]),
        "UniProt family": swissprot(data, lambda one: one.labels),
    }
    rows = []
    for name, truth in sets.items():
        rivals = Rivals(truth.proteins, folder)
        methods = {
            "DIAMOND, ten best hits": rivals.by_diamond,
            "cleanlab, ten neighbours by 5-mers": rivals.by_neighbours,
        }
        planted = [plant(truth, seed) for seed in SEEDS]
        found = [mislabels(audit(truth, labels, folder)) for labels in planted]
        rows += compare(f"{name}, {len(truth.proteins):,} proteins", truth, planted, found, methods)
    print_table(
        "Audit: 2% errors planted in Swiss-Prot, means of three seeds", ["Labels", "Method", *MEASURES], rows
    )


def speed(data):
    truth, rng = gpcrdb(data), np.random.default_rng(SEEDS[0])
    sets = {
        "GPCRdb": truth,
        "ten times GPCRdb": tenfold(truth, rng),
        "one family, 300 labels": one_family(truth.proteins[0].sequence, rng),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        few = truth._replace(proteins=truth.proteins[:100])
        audit(few, few.labels, folder)  # the first run after an installation compiles
        _, rival = diamond([protein.sequence for protein in truth.proteins], folder)
        rows = [["DIAMOND on GPCRdb", f"{len(truth.proteins):,}", *cost(rival, rival), "", "", ""]]
        first = None
        for title, proteins in sets.items():
            labels = plant(proteins, SEEDS[0])
            usage = audit(proteins, labels, folder)
            first = first or usage
            mistakes, _, _, found, _ = measures(proteins, [labels], [proposals(mislabels(usage))])
            growth = f"{usage.seconds / first.seconds:.1f}"
            rows.append(
                [f"gpcrwatch on {title}", f"{len(labels):,}", *cost(usage, rival), growth, mistakes, found]
            )
    header = ["Process", "Proteins", "Seconds", "MB", "÷ DIAMOND", "÷ first audit", "Mistakes", "Found"]
    print_table("Audit: the whole process, with 2% errors", header, rows)


def cost(usage, rival):
    return f"{usage.seconds:.1f}", f"{usage.megabytes:.0f}", f"{usage.seconds / rival.seconds:.2f}"


def audit(truth, labels, folder):
    levels = truth.write(labels, folder / "planted.tsv")
    return run(*GPCRWATCH, "audit", folder / "planted.tsv", "--labels", ",".join(levels), "--format", "json")


def mislabels(usage):
    return {int(one["accession"][1:]): one for one in json.loads(usage.output) if one["kind"] == "mislabel"}


def proposals(findings):
    return {row: finding["proposed_path"] for row, finding in findings.items()}


def compare(title, truth, planted, found, rivals):
    rows = [[title, "gpcrwatch", *measures(truth, planted, map(proposals, found))]]
    for name, method in rivals.items():
        flagged = [{row: show(label) for row, label in method(labels).items()} for labels in planted]
        rows.append(["", name, *measures(truth, planted, flagged)])
    return rows


def measures(truth, planted, flagged):
    counts, true = [], truth.labels
    for labels, proposed in zip(planted, flagged, strict=True):
        errors = {row for row, label in enumerate(labels) if label != true[row]}
        found, alarms = errors & proposed.keys(), proposed.keys() - errors - truth.unscored
        counts.append(
            (len(errors), len(found), len(alarms), sum(proposed[row] == show(true[row]) for row in found))
        )
    errors, found, alarms, right = map(fmean, zip(*counts, strict=True))
    tallies = (errors - found + alarms, errors - found, alarms)
    return *(f"{tally:.1f}" for tally in tallies), f"{found / errors:.1%}", f"{right / (found or 1):.1%}"


def share_planted(truth, planted, found):
    scored = [
        (finding["score"], labels[row] != truth.proteins[row].labels)
        for labels, findings in zip(planted, found, strict=True)
        for row, finding in findings.items()
        if row not in truth.unscored
    ]
    scores, wrong = np.array(scored).T
    totals, hits = (np.histogram(scores, SCORE_BINS, weights=weights)[0] for weights in (None, wrong))
    return [f"{hit / total:.0%} of {total}" if total else "" for hit, total in zip(hits, totals, strict=True)]
