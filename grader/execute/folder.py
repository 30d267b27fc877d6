"""A kernel's folder. Whatever the kernel can write there may be a link, a pipe or a maze."""

import contextlib
import itertools
import os
import stat
from dataclasses import dataclass
from pathlib import Path

_BYTES_PER_ENTRY = 2**15
"""The least that a file counts for, so that the disk limit also bounds their number."""


@dataclass(frozen=True)
class Folder:
    """A confined kernel cannot rename the parts, since it may not write to their parent."""

    path: Path

    @property
    def work(self) -> Path:
        return self.path / "work"

    @property
    def home(self) -> Path:
        """The place for caches and temporary files."""
        return self.path / "home"

    @property
    def inbox(self) -> Path:
        """What the kernel may only read."""
        return self.path / "in"

    @property
    def outbox(self) -> Path:
        return self.path / "out"

    @property
    def sockets(self) -> Path:
        return self.path / "s"  # Short, since a socket's path has room for about 100 bytes.

    @property
    def connection_file(self) -> Path:
        return self.inbox / "connection.json"

    def create(self, files: dict[str, bytes]) -> None:
        for part in (self.work, self.home, self.inbox, self.outbox, self.sockets):
            part.mkdir()
        for name, content in files.items():
            target = (self.work / name).resolve()
            if not target.is_relative_to(self.work):
                continue
            # A name that cannot exist here costs that file, as it would in Jupyter.
            with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)

    def take(self, name: str, limit: int) -> bytes:
        """Return and delete a file of the outbox. Raise ValueError unless plain and in `limit`."""
        path = self.outbox / name
        flags = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
        try:
            with open(path, "rb", opener=lambda file, _: os.open(file, flags)) as file:
                status = os.fstat(file.fileno())
                if not stat.S_ISREG(status.st_mode) or status.st_size > limit:
                    raise ValueError(f"{name} is not a plain file of at most {limit} bytes")
                data = file.read(status.st_size)
            path.unlink()
        except OSError as error:
            raise ValueError(f"{name} cannot be read") from error
        return data

    def exceeds(self, limit: int) -> bool:
        """Return whether the files take more than `limit` bytes, or cannot be measured."""
        pending, total = [str(self.path)], 0
        while pending:
            try:
                with os.scandir(pending.pop()) as entries:
                    for entry in entries:
                        total += max(entry.stat(follow_symlinks=False).st_size, _BYTES_PER_ENTRY)
                        if total > limit:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            pending.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return True
        return False


def remove_tree(root: Path) -> None:
    """Remove a tree, even one too deep to name or with folders that lack permissions.

    Each folder moves up to the root before it is emptied, so no path grows long.
    """
    names = (root / f".{os.getpid()}-{number}" for number in itertools.count())
    pending = [root]
    while pending:
        folder = pending.pop()
        with contextlib.suppress(OSError):
            for path in list(folder.iterdir()):
                with contextlib.suppress(OSError):
                    if stat.S_ISDIR(path.lstat().st_mode):
                        path.chmod(0o700)
                        pending.append(path if folder == root else path.rename(next(names)))
                    else:
                        path.unlink()
            folder.rmdir()
    with contextlib.suppress(OSError):
        root.rmdir()
