"""Where the labels' representatives put an entry, whatever its own label says."""

import numpy as np
from numpy.typing import NDArray

from ..homology import MOST_HITS, NONE, Hits, Sequences, search
from .clades import Clades
from .corpus import Corpus

UNRELATED = 70  # an alignment score that unrelated proteins seldom reach
REMOTE = 0.15  # the share of the self-scores that is too low for a subtype
MOST_SEARCHED, MOST_OF_A_FAMILY = 20_000, 500  # members of broad families


class Placement:
    """Searches for each entry that is asked about, once."""

    def __init__(self, corpus: Corpus, clades: Clades) -> None:
        self.corpus, self._clades = corpus, clades.numbers
        labels = sorted(set(corpus.paths))
        if corpus.subtypes:
            chosen = [corpus.representatives(label) for label in labels]
        else:  # no one member stands for a broad family
            labels = [label for label in labels if not corpus.is_rare(label)] or labels
            quota = min(1 + MOST_SEARCHED // len(labels), MOST_OF_A_FAMILY)
            chosen = [corpus.members[label][:quota] for label in labels]
        self._entries = np.unique(np.concatenate(chosen))
        self._references = Sequences([corpus.sequences.texts[entry] for entry in self._entries.tolist()])
        self._searched = np.zeros(len(corpus), bool)
        self._hits = Hits(*(np.zeros((len(corpus), MOST_HITS), np.int32) for _ in Hits._fields))

    def hits(self, entries: NDArray) -> Hits:
        """Give the best hits outside each entry's own clade, as entries."""
        if len(new := entries[~self._searched[entries]]):
            groups = self._clades, self._clades[self._entries]
            found, scores = search(self.corpus.sequences, self._references, new, groups)
            self._hits.references[new] = np.where(found == NONE, NONE, self._entries[found])
            self._hits.scores[new], self._searched[new] = scores, True
        return Hits(self._hits.references[entries], self._hits.scores[entries])
