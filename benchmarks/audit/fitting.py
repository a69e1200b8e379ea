"""Fits the audit's coefficients to errors planted in some families, and scores them on the others."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from gpcrwatch.analysis.audit import coefficients
from gpcrwatch.analysis.audit.corpus import NEAR_COPY, Corpus
from gpcrwatch.analysis.audit.diagnosis import Diagnosis
from gpcrwatch.analysis.audit.mislabels import LISTED_FROM
from gpcrwatch.analysis.homology import Sequences
from gpcrwatch.common.digests import digest
from gpcrwatch.records.proteins import HUMAN

from ..measure import print_table
from .lineages import lineages_of, plant_lineages
from .planting import gpcrdb, plant, swissprot_sets

SEEDS = range(5)
PLAINLY_WRONG = (
    0.3  # the lead of another reference from which an untouched label is no example of a right one
)


def is_held_out(label):
    """A third of the receptor families, and of the broad labels, is never fitted on."""
    return digest(label[:3][-1])[0] % 3 == 0


def fit(data):
    """Rewrite coefficients.py. The present ones choose the neighbours, so a second run may refine a first."""
    examples = [row for trial in trials(data) for row in examples_of(*trial)]
    fitted = fit_coefficients([row for row in examples if not row["held_out"]])
    text = json.dumps(fitted, indent=4).replace("\n    }", ",\n    }").replace("\n}", ",\n}")
    Path(coefficients.__file__).write_text(f'"""{coefficients.__doc__}"""\n\nCOEFFICIENTS = {text}\n')
    rows = [[model, name, value] for model, table in fitted.items() for name, value in table.items()]
    print_table("Audit: coefficients", ["Labels", "Feature", "Coefficient"], rows)
    header = ["Errors", "Families", "Planted and compared", "Found", "False alarms"]
    print_table("Audit: the fit, in all trials together", header, scores(examples, fitted))


def trials(data):
    truth = gpcrdb(data)
    lineages = lineages_of(truth.proteins, data)
    for seed in SEEDS:
        for shown in [truth, truth.without_species()][: 1 + seed % 2]:
            yield "single swaps", shown, plant(truth, seed)
            yield "lineages", shown, plant_lineages(truth, lineages, seed, count=60)
    for name, truth in swissprot_sets(data).items():
        for seed in SEEDS:
            yield name, truth, plant(truth, seed)
        yield name, truth, plant(truth, SEEDS[0], rate=0.04, near_copies=near_copies(truth))


def near_copies(truth):
    sequences, rows = Sequences([one.sequence for one in truth.proteins]), np.arange(len(truth.proteins))
    close = sequences.similarity(rows[None], rows[None])[0] > NEAR_COPY
    return [
        [other for other in np.flatnonzero(marks).tolist() if other != row] for row, marks in enumerate(close)
    ]


def examples_of(title, truth, labels):
    """Give one example for each entry that the audit compares with a credible rival."""
    corpus = Corpus(truth.relabelled(labels), HUMAN, 0, {})
    diagnosis = Diagnosis(corpus)
    compared, features, models, *_ = diagnosis.test.second
    midway = {entry for entries in diagnosis.inseparable.values() for entry in entries}
    for at, (entry, model) in enumerate(zip(compared.entries.tolist(), models.tolist(), strict=True)):
        row = int(corpus.proteins[entry][0].key)
        if model and entry not in midway and row not in truth.unscored:
            values = {name: column[at] for name, column in features[model].items()}
            right = truth.proteins[row].labels
            if labels[row] != right or values.get("reference_lead", 0) < PLAINLY_WRONG:
                yield {
                    "title": title,
                    "model": model,
                    "features": values,
                    "wrong": labels[row] != right,
                    "weight": diagnosis.clades.sizes[entry] ** -0.5,  # a clade's members repeat each other
                    "held_out": is_held_out(right),
                }


def fit_coefficients(examples):
    fitted = {}
    for model in sorted({row["model"] for row in examples}):
        rows = [row for row in examples if row["model"] == model]
        names = [name for name in rows[0]["features"] if name != "intercept"]
        regression = LogisticRegression(C=10, max_iter=2000).fit(
            [[row["features"][name] for name in names] for row in rows],
            [row["wrong"] for row in rows],
            sample_weight=[row["weight"] for row in rows],
        )
        values = np.append(regression.intercept_, regression.coef_).round(2).tolist()
        fitted[model] = dict(zip(["intercept", *names], values, strict=True))
    return fitted


def scores(examples, fitted):
    tallies = defaultdict(lambda: np.zeros(3, int))
    for row in examples:
        log_odds = sum(fitted[row["model"]][name] * value for name, value in row["features"].items())
        listed = log_odds >= logit(LISTED_FROM[row["model"]])
        tallies[row["title"], row["held_out"]] += [
            row["wrong"],
            row["wrong"] and listed,
            listed and not row["wrong"],
        ]
    return [
        [title, "held out" if held_out else "fitted on", planted, f"{found / max(planted, 1):.1%}", alarms]
        for (title, held_out), (planted, found, alarms) in sorted(tallies.items())
    ]
