"""What a column of related residues looks like before any is seen: a mixture of Dirichlet distributions.

The form is that of Sjölander et al. 1996. The components are made from BLOSUM62: for each residue the
residues that replace it, once strictly and once loosely, and one component for columns that conserve nothing.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, softmax

from ..residues import BLOSUM62_CODES, OTHER

NATS_PER_SCORE = np.log(2) / 2  # BLOSUM62 is in half bits


class Prior:
    def __init__(self, background: NDArray, most_sites: int) -> None:
        replacing = background * np.exp(NATS_PER_SCORE * BLOSUM62_CODES[:OTHER, :OTHER])
        replacing /= replacing.sum(axis=1, keepdims=True)
        self.alphas = np.vstack([replacing + np.eye(OTHER), 10 * replacing, 20 * background])
        self.log_weights = np.log(np.concatenate([0.3 * background, 0.5 * background, [0.2]]))
        self.strengths = self.alphas.sum(axis=1)
        # Tables by count, since gammaln would take most of the time: [count, residue, component]
        counts = np.arange(most_sites + 1)
        self._by_residue = gammaln(counts[:, None, None] + self.alphas.T) - gammaln(self.alphas.T)
        self._by_total = gammaln(counts[:, None] + self.strengths) - gammaln(self.strengths)

    def log_probability(self, counts: NDArray[np.intp]) -> NDArray[np.float64]:
        """Give the probability of each column's residues, from their counts as [..., residue]."""
        joint = self._log_joint(counts)
        top = joint.max(axis=-1)
        return top + np.log(np.exp(joint - top[..., None]).sum(axis=-1))

    def posterior_mean(self, counts: NDArray[np.float64]) -> NDArray[np.float64]:
        """Estimate each column's probabilities from its expected counts, as [column, residue]."""
        shares = softmax(self._log_joint(np.rint(counts).astype(int)), axis=1)
        shares /= counts.sum(axis=1, keepdims=True) + self.strengths
        return counts * shares.sum(axis=1, keepdims=True) + shares @ self.alphas

    def _log_joint(self, counts: NDArray[np.intp]) -> NDArray[np.float64]:
        residues = self._by_residue[counts, np.arange(OTHER)].sum(axis=-2)
        return self.log_weights + residues - self._by_total[counts.sum(axis=-1)]
