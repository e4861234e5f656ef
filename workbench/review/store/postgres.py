"""Connections to PostgreSQL that take any text, and never wait for long."""

import re
import time
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import RV, Buffer, PQGen
from psycopg.types.string import StrDumperUnknown, TextLoader
from sqlalchemy.exc import ArgumentError

from workbench.base.errors import WorkbenchError
from workbench.review.store.address import BAD_URL
from workbench.review.store.database import PATIENCE

CONNECTING = 4  # Seconds, for each address that the host has.
SILENCE = PATIENCE + 2.0  # Longer than the server may keep quiet while we wait for another writer.
_ESCAPE = "\uffff"  # A noncharacter. PostgreSQL's text cannot hold NUL, which is stored as this and a 0.
_ESCAPED = re.compile(f"{_ESCAPE}([01])")


class _TextOut(StrDumperUnknown):
    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0"))


class _TextIn(TextLoader):
    def load(self, data: Buffer) -> str:
        return _ESCAPED.sub(lambda escaped: "\0" if escaped[1] == "0" else _ESCAPE, str(data, "utf-8"))


class _Connection(psycopg.Connection[Any]):
    """psycopg has no limit of its own on how long a server that has hung may take to answer."""

    def wait(self, gen: PQGen[RV], *arguments: Any, **options: Any) -> RV:
        return super().wait(self._until_silence(gen), *arguments, **options)

    def _until_silence(self, exchange: PQGen[RV]) -> PQGen[RV]:
        try:
            wanted, heard = next(exchange), time.monotonic()
            while True:
                if ready := (yield wanted):
                    heard = time.monotonic()
                elif time.monotonic() - heard > SILENCE:
                    self.pgconn.finish()
                    raise psycopg.OperationalError("the server has stopped answering")
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: RV = end.value
            return result


def engine(address: str) -> sa.Engine:
    try:
        made = sa.create_engine(address, pool_pre_ping=True, isolation_level="READ COMMITTED")
    except (ArgumentError, ValueError):
        raise WorkbenchError(BAD_URL) from None
    sa.event.listen(made, "do_connect", _connect)
    return made


def _connect(_dialect: object, _record: object, arguments: list[Any], options: dict[str, Any]) -> _Connection:
    connection = _Connection.connect(
        *arguments, **{"connect_timeout": CONNECTING, **options, "client_encoding": "utf8"}
    )
    connection.adapters.register_dumper(str, _TextOut)
    for kind in ("text", "varchar"):
        connection.adapters.register_loader(kind, _TextIn)
    # A colleague whose laptop falls asleep in the middle of a write must not hold everyone else up for good.
    connection.execute(f"SET lock_timeout = '{PATIENCE}s'; SET idle_in_transaction_session_timeout = '60s'")
    connection.commit()
    return connection
