"""The exceptions that cross layers."""


class Refused(Exception):
    """Bad input or a request that cannot be granted. Nothing was changed.

    The message is shown as it is, so it names the cause and the next step.
    """


class Conflict(Refused):
    """Someone else changed the plan after this edit was started."""


class StorageError(Exception):
    """The disk or the database cannot be written now. The run resumes once it can."""


class Stopped(Exception):
    """Work was called off by an edit, a pause, a budget or a shutdown."""
