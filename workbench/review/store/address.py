"""What `--db` names: a SQLite file, or a database on a PostgreSQL server."""

import re
from pathlib import Path

from workbench.base.errors import WorkbenchError

# No message repeats what was typed, since it may hold a password.
BAD_URL = (
    "--db takes a SQLite file, or a URL such as postgresql://USER:PASSWORD@HOST:5432/DATABASE. "
    "In a password, write @ as %40 and ? as %3F."
)
_SQLITE = re.compile(r"sqlite(\+\w+)?:///(?=.)")
_POSTGRES = re.compile(r"postgres(ql)?(\+\w+)?://", re.IGNORECASE)
# A mistyped URL must not pass for a file's name: the labels would go where no colleague sees them.
_MEANT_AS_URL = re.compile(r"://|^postgres(ql)?(:|//)|^[^/:]+:.*@|(^|\s)(host|dbname|password)\s*=", re.IGNORECASE)


def place_of(typed: str) -> Path | str:
    """A file, or a URL in which the password can be told from the rest."""
    if scheme := _POSTGRES.match(typed.strip()):
        who, at, where = typed.strip()[scheme.end() :].rpartition("@")
        if re.search(r"\?\w+=", who):  # The @ may be in an option or after a password.
            raise WorkbenchError(BAD_URL)
        return f"postgresql+psycopg://{who.replace('@', '%40')}{at}{where}"
    if scheme := _SQLITE.match(typed):
        typed = typed[scheme.end() :]
    elif _MEANT_AS_URL.search(typed):
        raise WorkbenchError(BAD_URL)
    return Path(typed).expanduser().absolute()
