"""Each lab hears of its own receptors alone, and the commands pick out the same."""

from gpcrwatch.reports import report_path
from tests.support.releases import named, renaming, revised, served
from tests.support.reports import Page

GPCRDB = served()[0]
LABS = {
    "beta@example.org": ["ADRB2"],
    "dopamine@example.org": ["dopamine receptors"],
    "opioid@example.org": ["oprm_human"],
}


def edited(release, *names):
    keys = {named(release, name).key for name in names}
    return revised(release, lambda p: p._replace(sequence=p.sequence + "W") if p.key in keys else p)


def letters(mailbox):
    found = {to[0]: message.get_content() for to, message in mailbox.received if to[0] in LABS}
    mailbox.received.clear()
    return found


def test_a_lab_gets_only_its_own_items_even_after_its_family_is_renamed(watch, upstream, mailbox):
    lists = (f'[[email.watch]]\nrecipients = ["{to}"]\nnames = {names}\n' for to, names in LABS.items())
    watch.config.write_text(watch.config.read_text() + "".join(lists))
    watch("run")
    assert letters(mailbox) == {}

    upstream.serve(second := edited(GPCRDB, "adrb2_rat", "drd2_mouse", "adrb1_human"))
    watch("run", "--force")
    got = letters(mailbox)
    assert {to: [name for name in ("adrb2_rat", "drd2_mouse", "adrb1") if name in got[to]] for to in got} == {
        "beta@example.org": ["adrb2_rat"],
        "dopamine@example.org": ["drd2_mouse"],
    }
    for options, names in [
        (["--family", "adrenoceptors"], {"adrb2_rat", "adrb1_human"}),
        (["--family", "Class A", "--species", "mus musculus"], {"drd2_mouse"}),
        (["--kind", "added"], set()),
    ]:
        assert {row["entry_name"] for row in watch.json("diff", "gpcrdb", *options)} == names
    assert "Adrenoceptors" in watch("diff", "gpcrdb", "--family", "Adrenoreceptors", status=2).stderr
    exported = watch("export", "gpcrdb", "--family", "DRD2", "--species", "Homo sapiens", "--format", "fasta")
    assert (
        exported.stdout.count(">") >= 1
        and "drd2_human" in exported.stdout
        and "_mouse" not in exported.stdout
    )
    assert {row["accession"] for row in watch.json("history", "adrb2")} == {"P07550"}

    upstream.serve(third := revised(second, renaming("Dopamine receptors", "DA receptors")))
    watch("run", "--force")
    assert "DA receptors" in letters(mailbox)["dopamine@example.org"]
    upstream.serve(edited(third, "drd1_human"))
    watch("run", "--force")
    assert {to: "drd1_human" in text for to, text in letters(mailbox).items()} == {
        "dopamine@example.org": True
    }


def test_a_difference_between_the_sources_reaches_the_page_the_lab_and_the_corrections(
    watch, upstream, mailbox
):
    watch.configure(analysis={"steps": ["crosscheck"]}, email={"recipients": []})
    watch.config.write_text(
        watch.config.read_text() + '[[email.watch]]\nrecipients = ["beta@example.org"]\nnames = ["P07550"]\n'
    )
    watch("run")
    assert letters(mailbox) == {}
    upstream.serve(edited(GPCRDB, "adrb2_human", "drd1_human"))
    watch("run", "--force")
    (row,) = watch.json("suspects", "--family", "Adrenoceptors", "--kind", "sequence_differs")
    path = report_path(
        watch.reports, "gpcrdb", watch.sql("SELECT max(label) FROM releases WHERE source = 'gpcrdb'")[0][0]
    )
    page = Page(path.read_text())
    assert "adrb2_human Sequence differs" in page.text("crosscheck") and row["summary"] in page.text(
        row["finding"]
    )
    letter = letters(mailbox)["beta@example.org"]
    assert "adrb2_human (Homo sapiens): Sequence differs" in letter and "drd1" not in letter

    watch("review", row["finding"], "confirm", "--by", "Curator 1")
    watch("report", "gpcrdb")
    assert "https://gpcrdb.org/protein/adrb2_human/" in path.with_name("corrections-gpcrdb.tsv").read_text()
    assert "Sequence differs: 1" in path.with_name("corrections-gpcrdb.txt").read_text()
    assert "nothing to send" in path.with_name("corrections-uniprot.txt").read_text()
