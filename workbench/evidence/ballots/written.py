"""A ballot as the judge wrote it, whatever the format, before its words are checked."""

from collections.abc import Mapping
from typing import NamedTuple


class Mark(NamedTuple):
    line: int
    finding: str
    vote: str
    method: str
    reason: str

    @classmethod
    def of(cls, line: int, cells: Mapping[str, str]) -> "Mark":
        finding, run = cells.get("finding", ""), cells.get("run", "")
        address = f"{run}/{finding}" if run and finding and "/" not in finding else finding
        return cls(line, address, cells.get("vote", ""), cells.get("method", ""), cells.get("reason", ""))


class Written(NamedTuple):
    judge: str
    marks: list[Mark]
    model: str = ""
    family: str = ""
    ranking: tuple[str, ...] = ()
