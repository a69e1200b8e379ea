"""What we assume of each service, tested with a few requests through the code that a cycle uses."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from ..common.errors import SourceError
from ..records.labels import GPCRDB_LEVELS, show
from ..records.proteins import ACCESSION, Protein, analysable
from .dates import latest_possible
from .gpcrdb import Gpcrdb
from .gpcrdb_placement import Placement
from .gpcrdb_tree import proteins_of
from .uniprot import MAX_PROTEINS, Uniprot, entry_of
from .uniprot_lookup import ask_for_one, find_active, search_inactive

DEMERGED = "P62988"  # ubiquitin's old entry


class Assumption(NamedTuple):
    text: str
    test: Callable[[], str]  # gives what it saw, or raises SourceError
    vital: bool = False  # if it fails, those after it cannot be tested


class Tested(NamedTuple):
    source: str
    result: Literal["holds", "fails", "untested"]
    assumption: str
    detail: str = ""


def tested(source: Gpcrdb | Uniprot) -> Iterator[Tested]:
    testable = True
    for text, test, vital in _of_gpcrdb(source) if isinstance(source, Gpcrdb) else _of_uniprot(source):
        try:
            yield (
                Tested(source.name, "holds", text, test())
                if testable
                else Tested(source.name, "untested", text)
            )
        except SourceError as fault:
            testable, last = not vital, source.http.last_response
            sent = f" (the last response began {last.body[:300].decode(errors='replace')!r})" if last else ""
            yield Tested(source.name, "fails", text, f"{fault}{sent}")


def _of_gpcrdb(gpcrdb: Gpcrdb) -> Iterator[Assumption]:
    tree = cache(gpcrdb.tree)

    def notes() -> str:
        newest = gpcrdb.notes()[0]
        _require(newest <= latest_possible(gpcrdb.http.last_response), f"one is dated {newest}")
        return f"the newest is of {newest}"

    def levels() -> str:
        depth = max(len(family.path) for family in tree().values())
        _require(depth == len(GPCRDB_LEVELS), f"it has {depth}")
        return f"{len(tree()):,} families"

    @cache
    def sample() -> tuple[Protein, ...]:
        """The proteins of a small ligand type; any could be empty."""
        placement = Placement(gpcrdb.http, gpcrdb.url, tree())
        types = [slug for slug, family in tree().items() if len(family.path) == 2]
        sizes = {slug: sum(other.startswith(slug) for other in tree()) for slug in types}
        smallest = sorted(types, key=lambda slug: (sizes[slug] < 4, sizes[slug]))[:3]
        placed = next(filter(None, (list(placement.under(slug)) for slug in smallest)), [])
        _require(
            not placed or any(entry.genes is not None for entry, _ in placed), "none has the field genes"
        )
        _require(not placed or any(entry.family for entry, _ in placed), "none names its family")
        return proteins_of(placed)

    def free_slug() -> str:
        placement = Placement(gpcrdb.http, gpcrdb.url, tree())
        slug = placement.ligand_types()[-1]
        return f"{len(list(placement.under(slug)))} proteins under {slug}"

    yield Assumption("The release notes are dated, and not in the future", notes)
    yield Assumption("The family tree is a list of slugs and names, on four levels", levels, vital=True)
    yield Assumption("A slug that the tree lacks has no proteins", free_slug)
    yield Assumption(
        "A ligand type's proteins have our fields, and their name, family and receptor_class fit the tree",
        lambda: f"{len(sample()):,} placed under {show(sample()[0].labels[:2])}",
        vital=True,
    )
    yield Assumption(
        "Most have an accession, a species, a source and a sequence", lambda: _complete(sample())
    )


def _of_uniprot(uniprot: Uniprot) -> Iterator[Assumption]:
    http, url = uniprot.http, uniprot.url
    first = cache(lambda: uniprot.first_page(size=5))

    def query() -> str:
        _require(0 < first().total <= MAX_PROTEINS and bool(first().rows), f"it finds {first().total:,}")
        return f"it finds {first().total:,} proteins"

    def dated() -> str:
        day = first().date
        _require(day is not None and day <= latest_possible(http.last_response), f"we read it as {day}")
        return str(day)

    def next_page() -> str:
        if first().total <= len(first().rows):
            return "there is only one page"
        _require(bool(first().next_query), "the first page has no next link")
        second = uniprot.page(first().next_query)
        _require(second[:3] == first()[:3], "the second page has another release, date or total")
        _require(bool(second.rows) and second.rows[0] not in first().rows, "the second page has nothing new")
        return "the second page follows the first"

    def bulk() -> str:
        asked = {row[0] for row in first().rows}
        found = {lookup.accession for lookup in find_active(http, url, sorted(asked | {DEMERGED}))}
        _require(found == asked, f"it differs in {', '.join(sorted(found ^ asked))[:200]}")
        return f"{len(found)} found"

    def inactive() -> str:
        single = ask_for_one(http, url, DEMERGED)
        found = search_inactive(http, url, [DEMERGED, first().rows[0][0]])
        _require(
            single.state == "unknown" or single in found, f"it lacks {DEMERGED}, which is {single.state}"
        )
        return f"{DEMERGED} is {single.state}"

    yield Assumption("Every response names the release in X-UniProt-Release", uniprot.poll, vital=True)
    yield Assumption("The query gives a table with our columns, and X-Total-Results", query, vital=True)
    yield Assumption("X-UniProt-Release-Date is a date, and not in the future", dated)
    yield Assumption(
        "Most rows have an accession, a species, a review status and a sequence",
        lambda: _complete(tuple(entry_of(row)[0] for row in first().rows)),
    )
    yield Assumption("The Link header leads to the next page", next_page)
    yield Assumption("A look-up of many accessions gives just the active ones", bulk)
    yield Assumption("A search by accession tells of inactive entries as a single look-up does", inactive)


def _complete(proteins: tuple[Protein, ...]) -> str:
    tests: dict[str, Callable[[Protein], object]] = {
        "accession": lambda protein: ACCESSION.fullmatch(protein.accession),
        "species": lambda protein: protein.species,
        "review status": lambda protein: protein.reviewed is not None,
        "sequence": lambda protein: protein.sequence and protein.sequence == analysable(protein.sequence),
    }
    for field, test in tests.items():
        lacking = sum(not test(protein) for protein in proteins)
        _require(lacking <= len(proteins) / 2, f"{lacking} of {len(proteins)} have no valid {field}")
    return f"{len(proteins):,} read"


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SourceError(otherwise)
