"""Expected failures. The command line prints them in one line; anything else is a bug."""


class GpcrwatchError(Exception):
    """Something failed, and the message says what and why."""

    exit_status = 1


class InputError(GpcrwatchError, ValueError):
    """The user's arguments, settings or file are wrong."""

    exit_status = 2


class SourceError(GpcrwatchError):
    """A service is down, or sent something that must not become a release."""


class TooLittleData(InputError):
    """An analysis has too little to work on. A cycle notes the reason and goes on."""
