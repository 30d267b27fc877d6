"""Files: writing them so that a crash never leaves half of one, and hashing their contents."""

import hashlib
import os
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content` in one step, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:  # A full disk does not say which file it refused.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def remove_partials(folder: Path) -> None:
    """Clear what `write_whole` left in a folder when it was killed."""
    for partial in folder.glob(f".{'[0-9a-f]' * 16}.partial"):
        partial.unlink()


def digest(parts: Iterable[str | bytes]) -> str:
    """Return a hash of the parts. Stored names rest on it, so it may never change."""
    whole = hashlib.sha256()
    for part in parts:
        content = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        whole.update(len(content).to_bytes(8) + content)
    return whole.hexdigest()[:32]


def named_contents(files: Mapping[str, bytes]) -> list[str | bytes]:
    """Return each file's name and content, in an order fit for a digest."""
    return [part for name in sorted(files) for part in (name, files[name])]
