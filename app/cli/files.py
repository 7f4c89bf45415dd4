"""Text files as people's editors save them."""

from pathlib import Path

from armchat.sim.errors import ArmchatError

MAX_PROGRAM_CHARS = 1_000_000  # only bounds the read: the sandbox's own limit is far lower


def read_text(path: Path, limit: int) -> str:
    """At most `limit` characters of UTF-8, with or without a byte order mark, and with any line endings."""
    try:
        with path.expanduser().open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise ArmchatError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise ArmchatError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > limit:
        raise ArmchatError(f"{path} is past the limit of {limit:,} characters. Split it up.")
    return text


def read_program(path: Path) -> str:
    return read_text(path, MAX_PROGRAM_CHARS)
