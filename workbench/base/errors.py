"""The one kind of failure that is the situation's fault and not ours."""


class WorkbenchError(Exception):
    """An expected failure. Its message says what happened, to which file, and what to do."""


def explain(error: BaseException) -> str:
    """The cause of an expected failure, as a person should read it."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
