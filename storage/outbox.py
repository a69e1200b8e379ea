"""Mail that waits in the database until each recipient's server has taken it."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from sqlmodel import Session, col, select

from .tables import Delivery, Message


def queue(session: Session, subject: str, content: bytes, recipients: Iterable[str]) -> None:
    message = Message(queued_at=datetime.now(UTC), subject=subject, content=content)
    session.add(message)
    session.flush()
    session.add_all(Delivery(message_id=message.id, recipient=recipient) for recipient in set(recipients))


def unsent(session: Session, recipients: Collection[str]) -> list[tuple[Delivery, datetime]]:
    """Deliveries that are due, oldest first, each with the time it was queued.

    Taking an address out of the settings ends its wait, so a dead one need not stay unhealthy.
    """
    query = (
        select(Delivery, Message.queued_at).join(Message).order_by(col(Message.id), col(Delivery.recipient))
    )
    due = query.where(col(Delivery.sent_at).is_(None), col(Delivery.recipient).in_(recipients))
    return list(session.exec(due))


def content_of(session: Session, message_id: int) -> bytes:
    return session.get_one(Message, message_id).content


def record_deliveries(session: Session, message_id: int, errors: dict[str, str]) -> None:
    """Note each recipient's error, or with an empty one, that the server accepted the message."""
    deliveries = session.exec(select(Delivery).where(Delivery.message_id == message_id)).all()
    for delivery in deliveries:
        if delivery.recipient in errors:
            delivery.error = errors[delivery.recipient]
            delivery.sent_at = None if delivery.error else datetime.now(UTC)
    if all(delivery.sent_at for delivery in deliveries):
        session.get_one(Message, message_id).content = b""
