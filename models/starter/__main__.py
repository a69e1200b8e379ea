"""Build the starter reference: python -m gpcrwatch.models.starter HUMAN GPCRDB UNIPROT"""

import datetime
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ...analysis.audit import audit
from ...analysis.naming.building import Source, build_reference
from ...analysis.naming.fitting import fit_weights
from ...analysis.screen import fit
from ...analysis.screen.topology import find_candidates
from ...records.kinds import KINDS
from ...records.proteins import GPCRDB, UNIPROT
from ...sources.files import read_proteins
from ..files import save_model
from . import FORMAT, PATH, Starter

OTHER_PROTEINS = 500


def main(
    human: Annotated[Path, typer.Argument(help="The human receptors, whose labels are used.")],
    gpcrdb: Annotated[Path, typer.Argument(help="A release of GPCRdb, for their orthologs.")],
    uniprot: Annotated[Path, typer.Argument(help="GPCRs and other proteins, with `is_gpcr`.")],
    output: Path = PATH,
) -> None:
    humans, orthologs, swissprot = (list(read_proteins(path)) for path in (human, gpcrdb, uniprot))
    basis = f"starter {datetime.datetime.now(datetime.UTC):%Y-%m-%d}"
    suspects = frozenset(
        key for one in audit(orthologs) if KINDS[one.kind].about_label for key in one.members
    )
    older = build_reference(Source(basis, orthologs, suspects=suspects))
    doubted = {one.accession for one in orthologs if one.key in suspects and one.accession}
    listed = Source(basis, swissprot, suspects=frozenset(doubted))
    reference = build_reference(Source(basis, humans), listed, older)

    others = [one.sequence for one in swissprot if one.is_gpcr is False]
    drawn = np.random.default_rng(0).permutation(find_candidates(others).rows)[:OTHER_PROTEINS]
    model, weights = fit({UNIPROT: swissprot, GPCRDB: orthologs + humans}), fit_weights(reference)
    save_model(
        output,
        Starter(basis, model, reference, weights, [others[row] for row in drawn]),
        FORMAT,
        compress=True,
    )
    print(f"{basis}: {len(reference.receptors):,} receptors and {len(reference.proteins):,} proteins")
    print(f"{len(suspects):,} suspects were left out. {weights}")


if __name__ == "__main__":
    typer.run(main)
