from benchmarks.audit.fitting import examples_of, fit_coefficients
from benchmarks.audit.planting import Truth, plant
from gpcrwatch.analysis.audit.coefficients import COEFFICIENTS


def test_a_refit_gives_every_coefficient_that_the_audit_reads(sample):
    examples = []
    for depth in (4, 3):  # receptors are subtypes, and their families are broad
        truth = Truth([one._replace(labels=one.labels[:depth]) for one in sample])
        examples += examples_of("", truth, plant(truth, 0, rate=0.05))
    fitted = fit_coefficients(examples)
    assert {model: table.keys() for model, table in fitted.items()} == {
        model: table.keys() for model, table in COEFFICIENTS.items()
    }
    assert all(table["ridge_margin"] > 0 for table in fitted.values())
