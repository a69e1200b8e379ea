"""Mail over SMTP."""

import logging
import os
import smtplib
import ssl
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr

from ..common.errors import GpcrwatchError, InputError
from ..reports.mail import Letter
from ..storage.database import Database
from ..storage.outbox import content_of, record_deliveries, unsent
from .credentials import smtp_password
from .settings import EmailSettings

log = logging.getLogger(__name__)


class MailError(GpcrwatchError):
    pass


def compose(
    email: EmailSettings, letter: Letter, recipients: Sequence[str], attachments: Mapping[str, bytes]
) -> bytes:
    message = EmailMessage(SMTP.clone(cte_type="7bit"))  # every server takes 7 bits
    message["Subject"] = letter.subject
    message["From"] = email.sender
    message["To"] = ", ".join(recipients)
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(email.sender)[1].rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"  # RFC 3834: no out-of-office replies
    message.set_content(letter.text)
    if letter.html:
        message.add_alternative(letter.html, subtype="html")
    for name, page in attachments.items():
        message.add_attachment(page, "text", "html", filename=name, params={"charset": "utf-8"})
    return message.as_bytes()


def deliver(database: Database, email: EmailSettings) -> tuple[int, int]:
    """Send what waits in the outbox. Count the messages that went to all, and those that still wait."""
    waiting: dict[int, list[str]] = defaultdict(list)
    with database.read() as session:
        for delivery, _ in unsent(session, email.everyone):
            waiting[delivery.message_id].append(delivery.recipient)
    sent, left = 0, dict(waiting)
    if not waiting:
        return 0, 0
    try:
        with connect(email) as server:
            for message_id, recipients in waiting.items():
                with database.read() as session:
                    content = content_of(session, message_id)
                errors = send(server, email, content, recipients)
                with database.write() as session:
                    record_deliveries(session, message_id, errors)
                sent += not any(errors.values())
                del left[message_id]
    except MailError as error:
        log.error("%s; the mail waits in the outbox", error)
        with database.write() as session:
            for message_id, recipients in left.items():
                record_deliveries(session, message_id, dict.fromkeys(recipients, str(error)))
    return sent, len(waiting) - sent


@contextmanager
def connect(email: EmailSettings) -> Iterator[smtplib.SMTP]:
    try:
        password = smtp_password(email) if email.username else ""
        trusted = ssl.create_default_context(cafile=email.ca_file)
        if email.security == "tls":
            server = smtplib.SMTP_SSL(email.host, email.port, timeout=email.timeout_seconds, context=trusted)
        else:
            server = smtplib.SMTP(email.host, email.port, timeout=email.timeout_seconds)
        with closing(server):
            if email.security == "starttls":
                server.starttls(context=trusted)
            if email.username:
                _log_in(server, email.username, password)
            yield server
            with suppress(OSError):  # the mail is accepted; a rude goodbye changes nothing
                server.quit()
    except (OSError, InputError) as error:  # smtplib's and ssl's errors among them
        raise MailError(f"Cannot send mail through {email.host}:{email.port}: {error}") from None


def send(
    server: smtplib.SMTP, email: EmailSettings, content: bytes, recipients: Sequence[str]
) -> dict[str, str]:
    """Give each recipient's refusal, or an empty text where the server accepted the message."""
    try:
        refused = server.sendmail(email.sender, recipients, content)
    except smtplib.SMTPRecipientsRefused as error:  # nothing was sent, even to those it does not name
        refused = dict.fromkeys(recipients, next(iter(error.recipients.values()))) | error.recipients
    except (smtplib.SMTPDataError, smtplib.SMTPSenderRefused) as error:
        refused = dict.fromkeys(recipients, (error.smtp_code, error.smtp_error))
    errors = {who: f"{code} {os.fsdecode(reply)!r}" for who, (code, reply) in refused.items()}
    for recipient, error in errors.items():
        log.error("The mail server refused the message for %s: %s", recipient, error)
    return dict.fromkeys(recipients, "") | errors


def _log_in(server: smtplib.SMTP, username: str, password: str) -> None:
    """Pass on neither the server's reply nor Python's, since either may quote the password."""
    try:
        server.login(username, password)
    except smtplib.SMTPResponseException as error:
        raise MailError(f"The mail server refused the login of {username} (code {error.smtp_code})") from None
    except UnicodeError:
        raise MailError("The mail user name and password must be ASCII") from None
