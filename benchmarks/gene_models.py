"""Gene-model checks: defects planted in reviewed receptors, and real findings to read.

The settings were chosen on the development families. `gene_models.development` scores those, and
`gene_models` the others.
"""

import random
import time
from collections import Counter, defaultdict
from datetime import date

from benchmarks.measure import print_table
from benchmarks.numbering import for_development
from gpcrwatch.analysis.gene_models import check_proteins
from gpcrwatch.analysis.numbering import number
from gpcrwatch.analysis.residues import AMINO_ACIDS
from gpcrwatch.records.gene_models import HELICES
from gpcrwatch.sources.files import read_proteins, read_release

PLANTS = ("helix deleted", "helix replaced", "helix split", "random tail", "foreign start")
ROUNDS, SHARE = 5, 0.2  # of the reviewed receptors, broken in each round


def planted(sequence, segments, plant, donors, rng):
    """Give the broken sequence, and the first helix that it breaks."""

    def noise(length):
        return "".join(rng.choices(AMINO_ACIDS if rng.random() < 0.5 else rng.choice(donors), k=length))

    names = HELICES[4:] if plant == "random tail" else HELICES
    name, start, end = rng.choice([each for each in segments if each.name in names])
    cut = rng.randint(start + (end - start) // 3, end - (end - start) // 3)
    if plant == "helix deleted":
        return sequence[:start] + sequence[end:], name
    if plant == "helix replaced":
        return sequence[:start] + noise(end - start) + sequence[end:], name
    if plant == "helix split":
        return sequence[:cut] + noise(rng.randint(25, 60)) + sequence[cut:], name
    if plant == "random tail":
        cut = rng.randint(start, (start + end) // 2)
        return sequence[:cut] + noise(rng.randint(20, len(sequence) - cut + 20)), name
    return rng.choice(donors)[:300] + sequence, None


def trials(data, development, seed):
    """Give each planted protein with its plant, helix and finding; and the untouched with theirs."""
    proteins = [each for each in _all_species(data) if for_development(each.labels[2]) == development]
    donors = [
        each.sequence
        for each in read_proteins(data / "uniprot/screen.tsv.gz")
        if each.is_gpcr is False and len(each.sequence) >= 300
    ]
    reviewed = [each for each in proteins if each.reviewed]
    found = {each.members[0]: each for each in check_proteins(proteins).findings}
    yield from ((each, "untouched", None, found.get(each.key)) for each in reviewed)
    hosts = [
        (protein, numbering.segments)
        for protein, numbering in zip(reviewed, number([each.sequence for each in reviewed]), strict=True)
        if protein.labels[0].startswith(("Class A", "Class B", "Class C"))
        and {each.name for each in numbering.segments} >= set(HELICES)
    ]
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        broken = {}
        for protein, segments in rng.sample(hosts, int(SHARE * len(hosts))):
            plant = rng.choice(PLANTS)
            sequence, helix = planted(protein.sequence, segments, plant, donors, rng)
            broken[protein.key] = protein._replace(sequence=sequence), plant, helix
        release = [broken[each.key][0] if each.key in broken else each for each in proteins]
        found = {each.members[0]: each for each in check_proteins(release).findings}
        yield from ((*each, found.get(key)) for key, each in broken.items())


def main(data, development=False, seed=1):
    tallies = defaultdict(Counter)
    for protein, plant, helix, finding in trials(data, development, seed):
        named = [name for each in finding.gene_model.defects for name in each.segments] if finding else []
        right = helix is not None and [name for name in named if name in HELICES][:1] == [helix]
        for group in [plant] if plant == "untouched" else [plant, protein.labels[0][:7], "all planted"]:
            tallies[group].update(all=1, found=bool(finding), helical=helix is not None, right=right)
    rows = [
        [
            name,
            n["all"],
            f"{n['found'] / n['all']:.1%}",
            f"{n['right'] / n['helical']:.1%}" if n["helical"] else "",
        ]
        for name, n in sorted(tallies.items())
    ]
    print_table("Planted defects", ["Proteins", "Count", "Listed", "First helix named is right"], rows)


def development(data):
    main(data, development=True, seed=0)


def sample(data, seed=2):
    """Print 30 findings, drawn at random, with the time that all took."""
    proteins = _all_species(data)
    start = time.process_time()
    findings = check_proteins(proteins).findings
    print(f"{dict(Counter(each.kind.value for each in findings))} in {time.process_time() - start:.1f} CPU s")
    names = {each.key: each.entry_name for each in proteins}
    rows = [[names[each.members[0]], each.summary] for each in random.Random(seed).sample(findings, 30)]
    print_table("Findings drawn at random", ["Entry", "Finding"], rows)


def _all_species(data):
    return read_release(data / "gpcrdb/all-species.tsv.gz", "gpcrdb", "", date.min).proteins
