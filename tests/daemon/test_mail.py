import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from tests.support.installation import Installation
from tests.support.mailbox import RECIPIENTS, Mailbox
from tests.support.releases import served

PASSWORD = "correct horse battery"


def test_a_message_has_text_a_digest_and_the_reports(watch, mailbox):
    watch("run")
    ((recipients, message),) = mailbox.received
    assert recipients == RECIPIENTS
    assert "533" in message.get_body(["plain"]).get_content()
    assert len(message.get_body(["html"]).as_bytes()) < 100_000
    attached = {part.get_payload(decode=True) for part in message.iter_attachments()}
    assert (
        attached == {page.read_bytes() for page in watch.reports.glob("*/**/*.html")} and len(attached) == 2
    )


def test_with_a_web_address_the_reports_are_linked(watch, mailbox):
    watch.configure(reports={"url": "https://reports.example.org/gpcr/"})
    watch("run")
    ((_, message),) = mailbox.received
    assert not list(message.iter_attachments())
    for page in watch.reports.glob("*/**/*.html"):
        assert (
            f"https://reports.example.org/gpcr/{page.relative_to(watch.reports)}"
            in message.get_body(["plain"]).get_content()
        )


def test_two_releases_that_arrive_while_mail_is_down_are_both_reported(watch, upstream, mailbox):
    mailbox.stop()
    assert "waits in the outbox" in watch("run", status=1).stderr
    upstream.serve(served()[2])
    watch("run", status=1)
    assert [(row["unsent_mail"], row["healthy"]) for row in watch.json("status")] == [(2, True)] * 2
    watch.sql("UPDATE message SET queued_at = datetime('now', '-25 hours') || '.000000'")
    assert "has waited" in watch("status", status=1).stderr
    mailbox.start()
    watch("run")
    first, second = mailbox.subjects
    assert "2014-01-01" in first and "2025-10-01" in second
    watch("status")


def test_a_refused_recipient_delays_nobody_else_and_nobody_gets_two(watch, mailbox):
    mailbox.refused = {RECIPIENTS[1]}
    assert "No such user" in watch("run", status=1).stderr
    watch("run", status=1)
    mailbox.refused = set()
    watch("run")
    assert [recipients for recipients, _ in mailbox.received] == [RECIPIENTS[:1], RECIPIENTS[1:]]


@pytest.mark.filterwarnings("ignore")  # aiosmtpd does not see that its listener is encrypted
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_tls_checks_the_certificate_and_the_password_stays_secret(tmp_path, security):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def check(server, session, envelope, mechanism, login):
        echo = f"535 {login.password.decode()} is wrong"
        return (
            AuthResult(success=True)
            if login.password == PASSWORD.encode()
            else AuthResult(success=False, handled=False, message=echo)
        )

    encryption = (
        {"tls_context": context}
        if security == "starttls"
        else {"ssl_context": context, "auth_require_tls": False}
    )
    with Mailbox(authenticator=check, auth_required=True, **encryption) as mailbox:
        watch = Installation(tmp_path, mailbox=mailbox, email={"security": security, "username": "watcher"})
        assert (
            "CERTIFICATE_VERIFY_FAILED"
            in watch("test-mail", status=1, env={"GPCRWATCH_SMTP_PASSWORD": PASSWORD}).stderr
        )
        watch.configure(email={"ca_file": "ca.pem"})
        watch.add(served()[0])
        assert "GPCRWATCH_SMTP_PASSWORD" in watch("run", status=1).stderr
        refused = watch("run", status=1, env={"GPCRWATCH_SMTP_PASSWORD": "mistyped secret"})
        assert "refused the login" in refused.stderr and "mistyped" not in refused.stderr
        assert mailbox.received == []

        (tmp_path / "gpcrwatch_smtp_password").write_text(PASSWORD + "\n")
        watch("run", env={"CREDENTIALS_DIRECTORY": str(tmp_path)})
        watch.configure(email={"password_file": "gpcrwatch_smtp_password"})
        watch("test-mail")
    assert len(mailbox.received) == 2
    kept = b"".join(path.read_bytes() for path in (tmp_path / "state").rglob("*") if path.is_file())
    assert PASSWORD.encode() not in kept and b"mistyped" not in kept


def test_starttls_never_falls_back_to_plain_text(watch, mailbox):
    watch.configure(email={"security": "starttls"})
    assert "STARTTLS" in watch("test-mail", status=1).stderr
    assert mailbox.received == []
