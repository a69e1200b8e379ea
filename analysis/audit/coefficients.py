"""Log odds of a wrong label per unit of each feature, as written by `python -m benchmarks DATA audit.fit`."""

COEFFICIENTS = {
    "family": {
        "intercept": -11.2,
        "ridge_margin": 6.91,
        "clade_size": -1.56,
        "own_relative": -4.4,
        "relative_lead": 1.2,
        "rival_beyond_chance": 3.06,
        "second_rival_relative": 0.59,
        "rival_size": 3.85,
    },
    "subtype": {
        "intercept": -4.1,
        "ridge_margin": 8.41,
        "clade_size": 1.38,
        "reference_lead": 9.17,
        "reference_distance_ratio": 5.0,
        "closeness_to_rival": -2.48,
        "species_lacks_rival": 0.22,
        "lineage_has_rival": -5.85,
    },
}
