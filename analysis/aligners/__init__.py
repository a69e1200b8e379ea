"""The libraries that align: BLOSUM62, and BLAST's gap costs of 11 + 1 per residue.

Both give an alignment as one letter per column, as `analysis.alignment.global_columns` describes.
"""

from string import ascii_uppercase

from scoring_matrices.lib import ScoringMatrix

GAP_OPEN, GAP_EXTEND = 12, 1  # both libraries charge the opening alone for a gap's first residue

# BLOSUM62 lacks three letters, which score as their nearest kin and still count as other residues.
_SCORED_AS = ascii_uppercase.translate(str.maketrans("UOJ", "CKX"))
_BLOSUM62 = ScoringMatrix.from_name("BLOSUM62")
SCORES = [[_BLOSUM62[a, b] for b in _SCORED_AS] for a in _SCORED_AS]  # for A to Z
