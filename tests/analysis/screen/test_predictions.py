import itertools
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpcrwatch.analysis.screen import THRESHOLD, fit
from gpcrwatch.analysis.screen.model import BATCH_PROTEINS, BATCHES_AHEAD
from gpcrwatch.models.files import save_model
from gpcrwatch.records.proteins import HUMAN, Protein
from gpcrwatch.records.screening import Prediction
from gpcrwatch.sources.files import read_proteins, read_rows
from tests.support.data import FULL_DATA, needs_full_data


def predict(model, sequence):
    [prediction] = model.screen([Protein("query", sequence=sequence)])
    return prediction


def spans(prediction):
    return [tuple(map(int, span.split("-"))) for span in prediction.helices.split(",")]


def test_unseen_receptors_and_an_unseen_family_are_found(model, receptors, named):
    human = [one for one in receptors if one.species == HUMAN and not one.entry_name.startswith("gpr")]
    assert len(human) > 70 and named["OPRM_HUMAN"].sequence in {one.sequence for one in human}
    assert all(prediction.is_gpcr for prediction in model.screen(human))


def test_helices_hold_the_conserved_motifs_of_class_a(model, receptors):
    amine = [one for one in receptors if one.labels[2] == "Adrenoceptors" and one.species == HUMAN]
    for protein, prediction in zip(amine, model.screen(amine), strict=True):
        helices = spans(prediction)
        assert len(helices) == 7
        assert abs(protein.sequence.index("DRY") - helices[2][1]) < 6
        assert "NP" in protein.sequence[helices[6][0] - 1 : helices[6][1]]


@pytest.mark.parametrize("name", ["FZD4_HUMAN", "GRM5_HUMAN"])
def test_a_receptor_domain_without_the_helices_is_no_receptor(model, named, name):
    sequence = named[name].sequence
    outside = sequence[: spans(predict(model, sequence))[0][0] - 3]
    assert not predict(model, outside).is_gpcr
    assert not predict(model, outside + named["GTR5_HUMAN"].sequence).is_gpcr


def test_half_a_receptor_is_found_with_the_helices_that_it_has(model, named):
    sequence = named["DRD2_HUMAN"].sequence
    helices = spans(predict(model, sequence))
    assert spans(predict(model, sequence[: helices[3][1] + 5])) == helices[:4]


def test_a_bundle_is_found_at_the_end_of_a_protein_as_long_as_titin(model, named):
    sequence = named["DRD2_HUMAN"].sequence
    moved = [(first + 35_000, last + 35_000) for first, last in spans(predict(model, sequence))]
    assert spans(predict(model, "PEVKT" * 7000 + sequence)) == moved


def test_shuffled_receptors_are_not_receptors(model, receptors):
    rng = random.Random(0)
    shuffled = [
        one._replace(sequence="".join(rng.sample(one.sequence, len(one.sequence)))) for one in receptors
    ]
    assert not any(prediction.is_gpcr for prediction in model.screen(shuffled))


@pytest.mark.parametrize("unit", ["", "X", "L", "F", "FI", "LX", "L" * 21 + "KKSDNGKRP"])
@pytest.mark.parametrize("repeats", [1, 25, 1200])
def test_repeats_are_not_receptors(model, unit, repeats):
    prediction = predict(model, unit * repeats)
    assert prediction == Prediction("query", False, prediction.score)


@settings(max_examples=20)
@given(st.lists(st.text("ACDEFGHIKLMNPQRSTVWYXUILVF", max_size=300), max_size=4))
def test_a_prediction_does_not_depend_on_the_rest_of_the_file(model, named, sequences):
    sequences = [*sequences, named["OPRM_HUMAN"].sequence[:200], *sequences]
    together = model.screen(Protein("query", sequence=sequence) for sequence in sequences)
    for sequence, prediction in zip(sequences, together, strict=True):
        assert prediction == predict(model, sequence)._replace(
            score=pytest.approx(prediction.score, abs=2e-4)
        )
        assert 0 <= prediction.score <= 1
        assert prediction.is_gpcr == (prediction.score >= THRESHOLD)


def test_an_endless_input_is_scored_in_order_a_few_batches_ahead(model):
    numbers = itertools.count()
    predictions = model.screen(Protein(str(number), sequence="MKT") for number in numbers)
    wanted = 3 * BATCH_PROTEINS
    assert [int(prediction.id) for prediction in itertools.islice(predictions, wanted)] == list(range(wanted))
    assert next(numbers) <= wanted + BATCHES_AHEAD * BATCH_PROTEINS
    predictions.close()


def test_no_proteins_get_no_predictions(model):
    assert list(model.screen([])) == []


def test_a_saved_model_screens_without_the_training_libraries(model, named, tmp_path):
    protein = named["DRD2_HUMAN"]
    save_model(tmp_path / "screen.npz", model)
    program = f"""
import pathlib, sys
from gpcrwatch.models import files, screen
from gpcrwatch.records.proteins import Protein
model = files.load_model(pathlib.Path("screen.npz"), screen.Model)
print(*model.screen([{protein!r}]), {{"sklearn", "Bio"}} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout.decode().strip() == f"{next(model.screen([protein]))} set()"


@needs_full_data
def test_the_human_proteome_is_screened_by_a_model_that_saw_no_human_protein():
    folder = FULL_DATA / "uniprot"
    model = fit({"uniprot": [one for one in read_proteins(folder / "screen.tsv.gz") if one.species != HUMAN]})
    called = {v.id for v in model.screen(read_proteins(folder / "human-2025-10.fasta.gz")) if v.is_gpcr}
    labels = [row for _, row in read_rows(folder / "human-2025-10-labels.tsv.gz", ["accession"])]
    found = [row["is_gpcr"] for row in labels if row["accession"] in called]
    assert found.count("1") >= 0.99 * 838
    assert found.count("0") <= 10
