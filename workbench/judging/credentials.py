"""The API key: from the environment or the system keyring, and never from or to a file of ours."""

import contextlib
import os
import re
from collections.abc import Iterator

from workbench.base.errors import WorkbenchError

VARIABLE = "ANTHROPIC_API_KEY"
_ENTRY = ("evidence-workbench", "anthropic")


def find_key() -> tuple[str, str]:
    """The key and where it came from. Both are empty if there is none."""
    if key := os.environ.get(VARIABLE, "").strip():
        return key, VARIABLE
    import keyring

    with contextlib.suppress(WorkbenchError), _keyring_faults():
        key = keyring.get_password(*_ENTRY) or ""
    return key, "the system keyring" if key else ""


def require_key() -> str:
    key, _ = find_key()
    if not key:
        raise WorkbenchError(f"There is no API key, so nothing was sent. Set {VARIABLE}, or run `workbench key set`.")
    return _checked(key)


def keep_key(key: str) -> None:
    import keyring

    key = _checked(key.strip())
    with _keyring_faults():
        keyring.set_password(*_ENTRY, key)
        if keyring.get_password(*_ENTRY) != key:
            raise keyring.errors.PasswordSetError


def forget_key() -> None:
    import keyring

    with _keyring_faults():
        if keyring.get_password(*_ENTRY):
            keyring.delete_password(*_ENTRY)


def _checked(key: str) -> str:
    # The HTTP library would quote a malformed key in its error.
    if not re.fullmatch(r"[!-~]+", key):
        raise WorkbenchError("The API key is empty, or holds a space or a character that no key has. Copy it again.")
    return key


@contextlib.contextmanager
def _keyring_faults() -> Iterator[None]:
    from keyring.errors import KeyringError

    try:
        yield
    except KeyringError:
        raise WorkbenchError(f"The system keyring is missing or locked. Unlock it, or set {VARIABLE}.") from None
