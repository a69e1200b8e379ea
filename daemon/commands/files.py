"""Analyses of a user's own file."""

import json
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, replace
from datetime import date
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...common.batches import batches
from ...common.errors import InputError
from ...common.progress import waiting
from ...records.evaluation import DESCRIPTORS
from ...records.proteins import Protein, Release, analysable
from .common import Labels, ProteinFile, names_in, reading, settings_of, streamed
from .findings import SHOWN, finding_row
from .output import Format, FormatOption, Row, print_rows, printable

if TYPE_CHECKING:
    from ...analysis.descriptors import Embedding
    from ..settings import Settings

app = typer.Typer()
log = logging.getLogger(__name__)


Descriptor = StrEnum("Descriptor", DESCRIPTORS)
RESIDUE_FIELDS = ("id", "position", "residue", "segment", "generic_number")


@app.command()
def audit(
    context: typer.Context, file: ProteinFile, labels: Labels = None, style: FormatOption = Format.TABLE
) -> None:
    """List the doubtful labels and broken gene models in a file, worst first. Needs no database."""
    from ...analysis.full_audit import full_audit
    from ...records.ledger import with_proteins

    analysis, release = settings_of(context).analysis, _read(file, labels)
    with waiting(f"Auditing {len(release.proteins):,} proteins"):
        findings, _ = full_audit(
            release.proteins, reference_species=analysis.reference_species, seed=analysis.seed
        )
    stored_only = ("finding", "source", "status", "since")
    rows = (
        {k: v for k, v in finding_row(each).items() if k not in stored_only}
        for each in with_proteins(findings, release)
    )
    print_rows(rows, style, (*SHOWN, "summary"))


@app.command()
def residues(
    context: typer.Context,
    protein: Annotated[
        str, typer.Argument(metavar="ID|FILE", help="A file, or a stored accession or entry name.")
    ],
    style: FormatOption = Format.TABLE,
) -> None:
    """Print each residue's segment and generic number. A file needs no database."""
    from ...analysis.numbering import number

    def rows() -> Iterator[Row]:
        for batch in batches(_named(context, protein), 256):
            sequences = [analysable(each.sequence) for each in batch]
            for each, (segments, numbers, _) in zip(batch, number(sequences), strict=True):
                if each.sequence and not segments:
                    log.warning("%s aligns to no numbered receptor", printable(each.key))
                for name, start, end in segments:
                    for at in range(start, end):
                        values = each.key, at + 1, each.sequence[at], name, numbers.get(at)
                        yield dict(zip(RESIDUE_FIELDS, values, strict=True))

    print_rows(rows(), style, RESIDUE_FIELDS)


@app.command()
def features(
    context: typer.Context,
    file: ProteinFile,
    descriptor: Annotated[Descriptor, typer.Option(case_sensitive=False, help="Which one.")],
    style: FormatOption = Format.TSV,
) -> None:
    """Print a descriptor of each protein in a file."""
    from ...analysis.descriptors import describe, shortest

    settings = settings_of(context)
    options = settings.analysis.evaluate
    needed = shortest(descriptor, options)
    embedding = (
        next(iter(_embeddings(settings, file, first_only=True).values()))
        if descriptor == "prot2vec"
        else None
    )

    def row(key: str, values: list[float]) -> Row:
        if style == Format.TSV:
            return {"id": key} | {f"f{number}": value for number, value in enumerate(values, 1)}
        return {"id": key, "values": values}

    def rows() -> Iterator[Row]:
        for batch in batches(streamed(file), 256):
            for short in (protein for protein in batch if len(protein.sequence) < needed):
                log.warning("Set aside %s: %s needs at least %d residues", short.key, descriptor, needed)
            usable = [protein for protein in batch if len(protein.sequence) >= needed]
            vectors = describe([protein.sequence for protein in usable], descriptor, options, embedding)
            yield from map(row, (protein.key for protein in usable), vectors.tolist())

    print_rows(rows(), style, ("id", "values"))


@app.command()
def evaluate(
    context: typer.Context,
    file: ProteinFile,
    labels: Annotated[str | None, typer.Option(metavar="COL", help="The family level by default.")] = None,
    descriptors: Annotated[str | None, typer.Option(metavar="A,B", help="Else as in the settings.")] = None,
    style: Annotated[
        Format, typer.Option("--format", help="Everything as JSON, or the scores.")
    ] = Format.JSON,
) -> None:
    """Run König et al.'s protocol on a labelled file: classifier scores and systematic errors."""
    from ...analysis.descriptors import EmbeddingUnavailable
    from ...analysis.evaluation import evaluate as run_protocol

    settings, release = settings_of(context), _read(file, labels)
    if not release.levels:
        raise InputError(f"{file} has no label column that is known by name; give one with --labels")
    options = settings.analysis.evaluate
    options = replace(
        options, descriptors=names_in(descriptors and descriptors.lower()) or options.descriptors
    )
    depth = (len(release.levels) if labels else release.family_depth) - 1
    classes = ["".join(protein.labels[depth : depth + 1]) for protein in release.proteins]
    try:
        embeddings = _embeddings(settings, file) if "prot2vec" in options.descriptors else {}
    except EmbeddingUnavailable as reason:
        log.warning("%s", reason)
        embeddings = {}
    result = run_protocol(release.proteins, classes, options, embeddings, settings.analysis.seed)
    for left in result.set_aside:
        log.warning("Set aside %s %s: %s", left.kind, left.name, left.reason)
    if style == Format.JSON:
        print(json.dumps(asdict(result), ensure_ascii=False, indent=1))
    else:
        print_rows(
            map(asdict, result.scores), style, ("descriptor", "classifier", "accuracy", "mcc", "f_measure")
        )


@app.command()
def motifs(context: typer.Context, file: ProteinFile, style: FormatOption = Format.TABLE) -> None:
    """Find conserved motifs in a file's sequences."""
    from ...analysis.motifs import discover

    seed, release = settings_of(context).analysis.seed, _read(file, None)
    found = discover(release.proteins, seed)
    for note in found.notes:
        log.info("%s", note)
    rows = [
        {name: getattr(motif, name) for name in ("consensus", "width", "sites", "evalue", "log10_evalue")}
        | {
            "starts": {
                each.key: site.start for each in found.sequences for site in each.sites if site.motif == index
            }
        }
        for index, motif in enumerate(found.motifs)
        if motif.significant
    ]
    if not rows:
        log.info("No motif is significant")
    print_rows(rows, style, ("width", "sites", "evalue", "consensus"))


def _named(context: typer.Context, name: str) -> Iterable[Protein]:
    """A file's proteins, or the last stored sequence of an accession or entry name."""
    if os.path.lexists(name) or "/" in name:
        return streamed(Path(name))
    from ...storage.history import history

    settings = settings_of(context)
    if not settings.storage.database.exists():
        raise InputError(f"There is no file {name}, and no database in which to look that name up")
    with reading(settings) as session:
        found = sorted(history(session, name), key=lambda each: each.snapshot.date)
    held = [each.protein for each in found if each.protein and each.protein.sequence]
    if not held:
        raise InputError(f"{name} is neither a file nor a stored protein with a sequence")
    # An entry name may have passed from one protein to another.
    return [next((p for p in held[::-1] if name.upper() in (p.key.upper(), p.entry_name.upper())), held[-1])]


def _read(file: ProteinFile, labels: str | None) -> Release:
    from ...sources.files import read_release

    return read_release(file, "", "", date.min, names_in(labels))


def _embeddings(
    settings: "Settings", file: ProteinFile, *, first_only: bool = False
) -> "dict[str, Embedding]":
    """Those of the stored sources, or with none, the file's own."""
    from ...models.embeddings import own_embedding, stored_embeddings
    from ...sources.files import read_proteins
    from ..installation import open_database

    seed = settings.analysis.seed
    if settings.storage.database.exists():
        with closing(open_database(settings)) as database:
            if stored := dict(islice(stored_embeddings(database, seed), 1 if first_only else None)):
                return stored
    return own_embedding(read_proteins(file), seed)
