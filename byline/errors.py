"""The one kind of error that is shown to users as it stands."""


class BylineError(ValueError):
    """A plain sentence: which file, row or host, what is wrong, and what to do next."""


class NotFoundError(BylineError):
    """The run, person, paper or upload that the user named does not exist."""
