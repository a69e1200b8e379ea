"""The mail password, which is kept out of the settings file."""

import os

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from ..common.errors import InputError
from ..sources.files import read_text
from .settings import EmailSettings


class _Secrets(BaseSettings):
    """From $GPCRWATCH_SMTP_PASSWORD, or else the systemd credential `gpcrwatch_smtp_password`."""

    model_config = SettingsConfigDict(env_prefix="gpcrwatch_", env_ignore_empty=True)

    smtp_password: SecretStr = SecretStr("")


def smtp_password(email: EmailSettings) -> str:
    secrets = _Secrets(_secrets_dir=os.environ.get("CREDENTIALS_DIRECTORY"))  # pyright: ignore[reportCallIssue]
    password = secrets.smtp_password.get_secret_value()
    if not password and email.password_file:
        password = read_text(email.password_file).rstrip("\r\n")
    if not password:
        raise InputError("email.username is set, so set GPCRWATCH_SMTP_PASSWORD or email.password_file too")
    return password
