"""What tokens cost: a dated table that ships with the workbench, under the user's own copy of it."""

import functools
import re
import tomllib
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

import msgspec

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.base.files import decode, write_whole

MILLION = 1_000_000
CENT = Decimal("0.01")


class Price(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    input: Decimal
    output: Decimal


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    as_of: str
    batch: Decimal
    cache_write: Decimal
    cache_read: Decimal
    models: dict[str, Price]

    def __post_init__(self) -> None:
        prices = (each for price in self.models.values() for each in (price.input, price.output))
        if not all(each.is_finite() and each >= 0 for each in (self.batch, self.cache_write, self.cache_read, *prices)):
            raise ValueError("a price must be a number, zero or more")


def own_file() -> Path:
    """The user's copy. It may not exist, and it need hold only what differs."""
    return paths.home() / "prices.toml"


def make_own_file() -> Path:
    if not (own := own_file()).exists():
        own.parent.mkdir(parents=True, exist_ok=True)
        write_whole(own, paths.resource("prices.toml").read_bytes())
    return own


def table() -> Table:
    own = own_file()
    return _table(own.read_bytes() if own.exists() else b"")


@functools.lru_cache(maxsize=1)
def _table(own: bytes) -> Table:
    shipped = _parse(paths.resource("prices.toml").read_bytes())
    try:
        edits = _parse(own)
        models = {name.strip().lower(): price for name, price in dict(edits.get("models", {})).items()}
        as_of = str(edits.get("as_of", f"{shipped['as_of']}, with your changes" if edits else shipped["as_of"]))
        merged = shipped | edits | {"as_of": as_of, "models": shipped["models"] | models}
        return msgspec.convert(merged, Table)
    except (ValueError, TypeError) as error:
        raise WorkbenchError(f"{own_file()} cannot be used: {error}. Correct it, or remove it.") from None


def _parse(data: bytes) -> dict[str, Any]:
    return tomllib.loads(decode(data), parse_float=Decimal)


def cost(
    model: str, input_tokens: int, output_tokens: int, *, batch: bool = False, cache_write: int = 0, cache_read: int = 0
) -> Decimal | None:
    """In dollars, or None where the price is unknown. Tokens written to or read from the cache are not input tokens."""
    prices, name = table(), model.strip().lower()
    price = prices.models.get(name) or prices.models.get(re.sub(r"-\d{8}$", "", name))
    if price is None:
        return None
    read = input_tokens + cache_write * prices.cache_write + cache_read * prices.cache_read
    return (read * price.input + output_tokens * price.output) * (prices.batch if batch else 1) / MILLION


def capped_as(model: str) -> str:
    """Whose price holds this model to a cap: its own, else the dearest in the table."""
    models = table().models
    return max(models, key=lambda name: models[name].output) if cost(model, 0, 0) is None else model


def dollars(amount: Decimal | None) -> str:
    if amount is None:
        return "unknown"
    return "under $0.01" if 0 < amount < CENT / 2 else f"${amount.quantize(CENT, ROUND_HALF_UP):,}"
