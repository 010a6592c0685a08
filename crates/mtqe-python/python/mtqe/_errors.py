"""The exceptions. Their messages are the command's."""


class Error(Exception):
    """The base of every error of mtqe's."""


class InputError(Error, ValueError):
    """The text, a file or a setting is at fault. The same call will fail again."""


class NetworkError(Error, ConnectionError):
    """A download failed. The same call may succeed later."""


class StorageError(Error, OSError):
    """The disk is full, or a file or folder may not be written."""
