from gpcrwatch.analysis.audit import audit
from gpcrwatch.sources.files import read_proteins
from tests.analysis.audit.conftest import assert_no_finding_rests_on_another
from tests.support.data import FULL_DATA, needs_full_data

pytestmark = needs_full_data


def test_untouched_gpcrdb_gives_a_short_list_with_the_known_cases():
    """The expected calls are model-labelled, from alignments."""
    proteins = read_proteins(FULL_DATA / "gpcrdb" / "all-species.tsv.gz")
    findings = audit([protein._replace(key=protein.entry_name) for protein in proteins])
    assert len(findings) < 250
    mislabels = {key: one.proposed[-1] for one in findings if one.kind == "mislabel" for key in one.members}
    assert mislabels["a0a151lzi9_allmi"] == "PTH1 receptor"
    assert mislabels["h3b8n4_latch"] == "CRF1 receptor"
    assert not mislabels.keys() & {
        "gpr42_human",
        "q7ysa4_maceu",
        "a0a0v1g3j6_trips",
        "e9g551_dappu",
        "e6zg60_dicla",
    }
    unfit = {key for one in findings if one.kind == "no_subtype_fits" for key in one.members}
    assert {"a0a0v1g3j6_trips", "e9g551_dappu"} <= unfit
    pairs = [(one.label[-1], one.proposed[-1]) for one in findings if one.kind == "inseparable_labels"]
    assert ("Medium-wave-sensitive opsin 1", "Long-wave-sensitive opsin 1") in pairs
    (killifish,) = [one for one in findings if "a0a1a8erx2_9tele" in one.members]
    assert (killifish.kind, killifish.proposed[-1], len(killifish.members)) == (
        "mislabel",
        "mGlu2 receptor",
        10,
    )
    assert_no_finding_rests_on_another(findings)
