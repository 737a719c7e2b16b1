"""The error that the user, not the program, has to mend."""


class InputError(Exception):
    """Bad input or usage. The message is one line that names the cause and the remedy."""
