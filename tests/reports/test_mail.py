from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest

from gpcrwatch.records.health import Failure
from gpcrwatch.records.report import StepState
from gpcrwatch.reports.mail import alert, news, recovery, trial
from tests.support.reports import HOSTILE, NOW, Page, hostile_report, protein, release, report, step, suspect

URL = "https://reports.example/gpcrdb/report.html"
SUSPECTS = tuple(suspect(protein(n)) for n in range(4))


def test_the_news_says_it_in_the_subject_and_in_both_parts():
    letter = news([report(findings=SUSPECTS)], [URL])
    assert letter.subject == "GPCRdb 2026-09-22: 1 change, 4 new suspects"
    page = Page(letter.html)
    for body in (letter.text, page.text()):
        assert "r3_human" in body
        assert "It is closer to β2." in body
        assert "Added" in body
    assert URL in letter.text
    assert URL in page.values("href")
    # Mail programs drop style sheets.
    assert "<style" not in letter.html
    assert any("Arial" in style for style in page.values("style"))


@pytest.mark.parametrize(
    ("made", "headline"),
    [
        (report(), "1 change, no new suspects"),
        (report(steps=()), "1 change"),
        (report(steps=(step("audit", StepState.FAILED),)), "1 change, 1 step failed"),
        (report(scope_changed=True, steps=()), "change of scope, 1 change"),
        (report(release([protein(1)]), steps=()), "first release, 1 protein"),
    ],
)
def test_the_subject_claims_no_more_than_is_known(made, headline):
    assert news([made], [URL]).subject == f"GPCRdb 2026-09-22: {headline}"


def test_a_large_drop_leads_a_message_of_several_reports():
    old = release([protein(n) for n in range(10)], "2026_01", "uniprot")
    dropped = report(release(old.proteins[:5], "2026_02", "uniprot"), old)
    letter = news([report(), dropped], ["one.html", "two.html"])
    assert letter.subject.startswith("UniProt 2026_02: large drop, 5 changes, no new suspects; GPCRdb")
    assert (
        letter.text.index("lost 5 of its 10") < letter.text.index("two.html") < letter.text.index("one.html")
    )


def test_a_follow_up_tells_only_of_the_findings():
    letter = news([report(findings=SUSPECTS)], [URL], follow_ups={"gpcrdb"})
    assert letter.subject == "GPCRdb 2026-09-22: 4 new suspects"
    assert "Added" not in letter.text + letter.html


@pytest.mark.parametrize("link", ["report.html", "/srv/reports/report.html", "javascript:alert(1)"])
def test_only_a_web_address_becomes_a_link(link):
    page = Page(news([report()], [link]).html)
    assert link in page.text()
    assert link not in page.values("href")


@pytest.mark.parametrize("text", [HOSTILE, "=?utf-8?q?a=0D=0ABcc:_x?=", "a\u2028b\x85c\0", "&😀" * 5000])
def test_any_text_gives_a_one_line_subject_and_a_small_inert_digest(text):
    letters = [
        news([hostile_report(text)] * 30, [text] * 30),
        alert([Failure(text, text, 3, NOW, text)] * 30, reminder=False),
        recovery([(text, text)] * 30),
    ]
    for letter in letters:
        message = EmailMessage()
        message["Subject"] = letter.subject
        received = message_from_bytes(bytes(message), policy=policy.default)
        assert received.keys() == ["Subject"]
        assert received["Subject"].isprintable()
        assert len(letter.subject) < 300
    assert len(letters[0].html.encode()) < 100_000
    assert not Page(letters[0].html).values("src")


def test_notices_name_the_task_and_the_cause():
    failure = Failure("uniprot", "download", 3, NOW, "HTTP 503")
    first, again = (alert([failure], reminder=reminder) for reminder in (False, True))
    assert first.subject == "gpcrwatch is failing: UniProt download"
    assert again.subject == "gpcrwatch is still failing: UniProt download"
    assert "3 failures in a row since 2026-09-23 03:17 UTC\n  HTTP 503" in first.text
    assert recovery([("uniprot", "download")]).subject == "gpcrwatch has recovered: UniProt download"
    assert "test" in trial().subject
