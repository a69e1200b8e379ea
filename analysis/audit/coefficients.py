"""Log odds of a wrong label per unit of each feature, as written by `python -m benchmarks DATA audit.fit`."""

COEFFICIENTS = {
    "family": {
        "intercept": -12.15,
        "ridge_margin": 6.78,
        "clade_size": -1.43,
        "own_relative": -4.4,
        "relative_lead": 1.22,
        "rival_beyond_chance": 3.59,
        "second_rival_relative": 0.82,
        "rival_size": 3.86,
    },
    "subtype": {
        "intercept": -3.65,
        "ridge_margin": 8.86,
        "clade_size": 1.35,
        "reference_lead": 9.53,
        "reference_distance_ratio": 4.09,
        "closeness_to_rival": -3.17,
        "species_lacks_rival": 0.31,
        "lineage_has_rival": -5.35,
    },
}
