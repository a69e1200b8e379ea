"""Finding motifs one after another, each in what the earlier ones leave."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...common.errors import TooLittleData
from ...common.progress import advance
from ...records.motifs import Motif, Motifs, MotifSequence, Site
from ...records.proteins import Protein
from ..redundancy import stable_order
from ..residues import AMINO_ACIDS
from .batch import MIN_WIDTH, MaskedBatch, window
from .fitting import Fitter, MotifFit
from .seeds import Seeds

SIGNIFICANCE = 0.01  # the E-value threshold of Liao et al.
MAX_SEQUENCES = 300
MAX_RESIDUES = 120_000
STARTS_PER_MOTIF = 20


def discover(proteins: Sequence[Protein], seed: int, count: int = 10) -> Motifs:
    """Find up to `count` ungapped motifs. The seed matters only when a large input is thinned."""
    searched, notes = _select(proteins, seed)
    batch = MaskedBatch([protein.sequence for protein in searched])
    found = sorted(_search(batch, count), key=lambda pair: pair[0].log10_evalue)

    sites: list[list[Site]] = [[] for _ in searched]
    for position, motif in sorted(
        (p, motif) for motif, (_, positions) in enumerate(found) for p in positions
    ):
        owner = batch.owners[position]
        sites[owner].append(Site(motif, position - int(batch.starts[owner]) + 1))
    rows = (
        MotifSequence(protein.key, protein.entry_name, _label(protein), len(protein.sequence), tuple(held))
        for protein, held in zip(searched, sites, strict=True)
    )
    return Motifs(tuple(motif for motif, _ in found), tuple(rows), tuple(notes))


def _label(protein: Protein) -> str:
    return protein.labels[0] if protein.labels else ""


def _select(proteins: Sequence[Protein], seed: int) -> tuple[list[Protein], list[str]]:
    usable = [protein for protein in proteins if len(protein.sequence) >= MIN_WIDTH]
    searched, room = [], MAX_RESIDUES
    for protein in stable_order(usable, seed, lambda protein: f"{protein.key} {protein.sequence}"):
        if len(searched) < MAX_SEQUENCES and len(protein.sequence) <= room:
            searched.append(protein)
            room -= len(protein.sequence)
    if len(searched) < 2:
        raise TooLittleData(
            f"motifs need two sequences of {MIN_WIDTH} residues or more, and {MAX_RESIDUES:,} at most in all"
        )
    notes = []
    if short := sorted(protein.key for protein in proteins if len(protein.sequence) < MIN_WIDTH):
        more = f" and {len(short) - 10:,} more" if len(short) > 10 else ""
        notes.append(f"Shorter than {MIN_WIDTH} residues, and left out: {', '.join(short[:10])}{more}.")
    if len(searched) < len(usable):
        notes.append(f"A random draw of {len(searched)} of the {len(usable):,} sequences was searched.")
    return sorted(searched, key=lambda protein: (_label(protein), protein.key, protein.sequence)), notes


def _search(batch: MaskedBatch, count: int) -> Iterator[tuple[Motif, list[int]]]:
    fitter, seeds = Fitter(batch), Seeds(batch)
    weights = seeds.sequence_weights
    fits: dict[tuple[int, int], MotifFit] = {}
    for done in range(count):
        advance("Finding motifs", done, count)
        # A fit that the last motif did not touch still stands.
        fits = {start: fit for start, fit in fits.items() if batch.is_free(fit.sites, fit.width)}
        _add_fits(fits, fitter, seeds)
        if not fits:
            break
        best = min(fits.values(), key=lambda fit: fit.log_evalue * weights[batch.owners[fit.sites]].mean())
        yield _motif(best, fitter), best.sites.tolist()
        batch.mask(best.sites, best.width)
    advance("Finding motifs", count, count)


def _add_fits(fits: dict[tuple[int, int], MotifFit], fitter: Fitter, seeds: Seeds) -> None:
    """Fit the best seeds, passing over those that lie in what another has already led to."""
    explained = np.zeros(len(fitter.batch.codes), bool)
    starts = 0
    for origin, width, sites in seeds.best_first():
        if explained[origin + width // 2]:
            continue
        if (origin, width) not in fits:
            fits[origin, width] = fitter.fit(sites, width)
        explained[window(fits[origin, width].sites, fits[origin, width].width)] = True
        starts += 1
        if starts == STARTS_PER_MOTIF:
            break


def _motif(fit: MotifFit, fitter: Fitter) -> Motif:
    counts = fitter.counts(fit.sites, fit.width)
    # A letter such as X could be any residue.
    counts = counts + (len(fit.sites) - counts.sum(axis=1, keepdims=True)) * fitter.batch.background
    frequencies = counts / len(fit.sites)
    likeliest = fitter.prior.posterior_mean(counts)
    log10_evalue = fit.log_evalue / np.log(10)
    return Motif(
        consensus="".join(AMINO_ACIDS[code] for code in (counts + likeliest).argmax(axis=1)),
        width=fit.width,
        sites=len(fit.sites),
        log10_evalue=float(log10_evalue),
        significant=bool(log10_evalue <= np.log10(SIGNIFICANCE)),
        probabilities=tuple(map(tuple, frequencies.tolist())),
    )
