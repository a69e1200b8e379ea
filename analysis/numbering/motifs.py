"""The conserved motifs of each class, by GPCRdb's structure-based numbers in that class's own scheme."""

from functools import cache

DISULFIDE = "TM3-ECL2 disulfide"

_SECRETIN_LIKE = {"HETx": "2x50 3x50 6x42 7x57", "PxxG": "6x47 6x48 6x49 6x50", DISULFIDE: "3x29 45x50"}
_NPXXY = "7x49 7x50 7x51 7x52 7x53"
_ODORANT = {
    "MAYDRY": "3x46 3x47 3x48 3x49 3x50 3x51",
    "KAFSTCxSH": "6x32 6x33 6x34 6x35 6x36 6x37 6x38 6x39 6x40",
    "NPxxY": _NPXXY,
    DISULFIDE: "3x25 45x50",
}
_MOTIFS = {
    "Class A": {
        "DRY": "3x49 3x50 3x51",
        "CWxP": "6x47 6x48 6x49 6x50",
        "PIF": "5x50 3x40 6x44",
        "NPxxY": _NPXXY,
        DISULFIDE: "3x25 45x50",
    },
    "Class B": _SECRETIN_LIKE,
    "Class C": {
        "ionic lock": "3x50 6x35",
        "toggle switch": "6x50",
        "FxPKxY": "7x48 7x49 7x50 7x51 7x52 7x53",
        DISULFIDE: "3x29 45x50",
    },
    "Class F": {
        "molecular switch": "6x32 7x55",
        "KTxxxW": "8x49 8x50 8x51 8x52 8x53 8x54",
        DISULFIDE: "3x25 45x50",
    },
    "Class O": _ODORANT,
    "Class T": {"FYxxK": "3x49 3x50 3x51 3x52 3x53", "HSxxL": "7x49 7x50 7x51 7x52 7x53"},
}


@cache
def motifs_of(receptor_class: str) -> dict[str, str]:
    """Give the motif at each column that is part of one."""
    motifs = _MOTIFS.get(receptor_class[: len("Class A")], {})
    return {column: name for name, columns in motifs.items() for column in columns.split()}
