"""The 188 values of SVM-Prot (Cai et al. 2003), as Liao et al. 2016 use them."""

import numpy as np
from numpy.typing import NDArray

from ..residues import AMINO_ACIDS, Encoded
from .composition import aac, pair_frequencies

PROPERTIES = {
    "hydrophobicity": ("RKEDQN", "GASTPHY", "CVLIMFW"),
    "van der Waals volume": ("GASCTPD", "NVEQIL", "MHKFRYW"),
    "polarity": ("LIFWCMVY", "PATGS", "HQRKNED"),
    "polarizability": ("GASDT", "CPNVEQIL", "KMHFRYW"),
    "charge": ("KR", "ANCQGHILMFPSTWYV", "DE"),
    "surface tension": ("GQDNAHR", "KTSEC", "ILMFPWYV"),
    "secondary structure": ("EALMQKRH", "VIYCWFT", "GNPSD"),
    "solvent accessibility": ("ALFCGIVW", "RKQEND", "MPSTHY"),
}

# [property, group, residue]
_MEMBERS = np.array([[[a in group for a in AMINO_ACIDS] for group in p] for p in PROPERTIES.values()])
# [property, pair of groups, residue, residue], in one direction
_CROSSINGS = _MEMBERS[:, [0, 0, 1], :, None] & _MEMBERS[:, [1, 2, 2], None, :]
_TRANSITIONS = (_CROSSINGS | _CROSSINGS.mT).reshape(len(PROPERTIES), 3, -1).astype(float)
# Tables for bytes.translate, from a residue's code to its group, counted from 1
_GROUP_OF = [bytes(list(members.argmax(axis=0) + 1)).ljust(256, b"\0") for members in _MEMBERS]


def svmprot188(encoded: Encoded) -> NDArray[np.float64]:
    """Give the 20 amino acids, then each property's composition, transitions and distribution, in percent."""
    residues, pairs = aac(encoded), pair_frequencies(encoded, 1)
    codes = encoded.codes.tobytes()
    blocks = [residues]
    for members, transitions, table in zip(_MEMBERS, _TRANSITIONS, _GROUP_OF, strict=True):
        groups = np.frombuffer(codes.translate(table), np.uint8)
        blocks += [residues @ members.T, pairs @ transitions.T]
        blocks += [_distribution(np.flatnonzero(groups == group), encoded) for group in (1, 2, 3)]
    return 100 * np.hstack(blocks)


def _distribution(positions: NDArray[np.intp], encoded: Encoded) -> NDArray[np.float64]:
    """Tell how far along each sequence a group's first member lies, and that at each quarter of its count.

    A rank that rounds down to zero gives zero, as in the authors' program.
    """
    bounds = np.searchsorted(positions, encoded.starts)
    members = np.diff(bounds)[:, None]
    ranks = np.hstack([np.minimum(members, 1), members * np.arange(1, 5) // 4])
    if not len(positions):
        return np.zeros(ranks.shape)
    places = positions[bounds[:-1, None] + ranks - 1] - encoded.starts[:-1, None] + 1
    return np.where(ranks > 0, places / encoded.lengths[:, None], 0)
