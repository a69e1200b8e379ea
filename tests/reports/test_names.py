import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.records.labels import plain
from gpcrwatch.reports.names import formatted, gpcrdb_url, uniprot_url
from tests.support.reports import Page

PIECES = ["<sub>", "</sub>", "<I>", "</i>", "<script>", "<b onclick=x>", "&alpha;", "&lt;b&gt;", "pH<5", "A"]


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("&beta;<sub>2</sub>-adrenoceptor", "β<sub>2</sub>-adrenoceptor"),
        ("<i>GPR1", "<i>GPR1</i>"),
        ("</b>pH<5 &lt;i&gt;", "pH&lt;5 &lt;i&gt;"),
    ],
)
def test_formatting_survives_and_the_rest_is_text(raw, shown):
    assert formatted(raw) == shown


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_formatted_name_is_balanced_and_reads_as_the_plain_one(raw):
    page = Page(f"<p>{formatted(raw)}</p>")
    assert all(tag in ("p", "sub", "i") and not attributes for tag, attributes in page.elements)
    assert page.text() == plain(raw)


@pytest.mark.parametrize("name", ["", "..", "../x", "a b", "javascript:alert(1)", "P07550\n", "a?b#c"])
def test_only_real_identifiers_become_links(name):
    assert uniprot_url(name) == gpcrdb_url(name) == ""
