"""Finds broken gene models by comparing proteins with intact orthologs. See docs/methods/gene-models.md.

`check_proteins` judges a whole release, whose proteins are each other's orthologs. `check_gene_model` judges
one sequence against orthologs that are taken as intact, and `check_gene_models` many such at once:

>>> from gpcrwatch.analysis.numbering import human_receptors
>>> human = human_receptors().named("adrb2_human").sequence
>>> model = check_gene_model(human[:102] + human[137:], {"adrb2_human": human})
>>> model.defects[0].segments, model.sentence
(('TM3',), 'TM3 is absent: 35 residues deleted against adrb2_human.')
"""

from .comparison import check_gene_model, check_gene_models
from .findings import Checked, check_proteins, too_short

__all__ = ["Checked", "check_gene_model", "check_gene_models", "check_proteins", "too_short"]
