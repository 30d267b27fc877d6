"""Folders and zips as one tree, which is listed and read only as far as it is asked for.

No name from an archive ever reaches the file system: what must be unpacked gets a number.
"""

from __future__ import annotations

import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from grader.errors import GraderError
from grader.i18n import Message, say
from grader.notebook.limits import MB, Unreadable, too_large
from grader.submissions import limits, names
from grader.text import decode

_OPEN_ARCHIVES = 8
_LONGEST_NAME = 255
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGED = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


@dataclass(eq=False)
class Entry:
    name: str
    origin: str
    """The way to it from the path that was given, through folders and zips."""
    path: Path
    """Where it is on disk or, for a `member`, where its archive is."""
    is_folder: bool = False
    size: int = 0
    member: ZipInfo | None = None
    archive_depth: int = 0
    refusal: Message | None = None
    """Why it will not be opened."""
    listing: list[Entry] | None = None

    @property
    def title(self) -> str:
        return self.name if self.is_folder else names.stem(self.name)

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(".zip")

    @property
    def is_container(self) -> bool:
        return self.is_folder or self.is_zip


def entry_at(path: Path) -> Entry:
    """Return the entry of a path that the user gave, following a link wherever it leads."""
    try:
        status = path.stat()
    except OSError as error:
        raise GraderError(f"{path}: {error.strerror}. Check the path.") from error
    name = _disk_name(Path(os.path.abspath(path)))  # noqa: PTH100 (keeps a link's own name)
    return _disk_entry(name, name, path.resolve(), status)


class Tree:
    def __init__(self, scratch: Path | None) -> None:
        self._scratch = scratch
        self._archives: dict[Path, ZipFile] = {}
        self._swollen_bytes = 0

    def close(self) -> None:
        for archive in self._archives.values():
            archive.close()

    def children(self, entry: Entry) -> list[Entry]:
        """Return what a folder or a zip holds, by name."""
        if entry.refusal:
            raise Unreadable(entry.refusal)
        if entry.listing is None:
            try:
                with _reading():
                    entry.listing = self._list_zip(entry) if entry.is_zip else _list_folder(entry)
            except Unreadable as error:
                entry.refusal = error.message
                raise
        return sorted(entry.listing, key=lambda child: child.name)

    def read(self, entry: Entry, size: int | None = None) -> bytes:
        """Return a file's content, or its first `size` bytes."""
        if size is None and entry.size > limits.MAX_FILE_BYTES:
            raise too_large(entry.size, limits.MAX_FILE_BYTES)
        # Never unbounded: an archive may understate what a member expands to.
        size = size or entry.size + 1
        with _reading(), self._open(entry, size) as file:
            return file.read(size)

    def on_disk(self, entry: Entry) -> Path:
        with _reading(), self._open(entry, entry.size) as file:
            if entry.member is None:
                return entry.path
            try:
                assert self._scratch, "archives are only opened with a scratch folder"
                self._scratch.mkdir(parents=True, exist_ok=True)
                with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
                    shutil.copyfileobj(file, copy)
            except OSError as error:  # Our fault, which must not become a student's zero.
                raise GraderError(
                    f"Cannot unpack {entry.origin} into {self._scratch}: {error.strerror}. "
                    "Free some space there and run the command again."
                ) from error
        entry.path, entry.member = Path(copy.name), None
        return entry.path

    def _open(self, entry: Entry, size: int) -> IO[bytes]:
        if entry.refusal:
            raise Unreadable(entry.refusal)
        if entry.member is None:
            return entry.path.open("rb")
        if size > limits.MAX_EXPANSION * max(entry.member.compress_size, 1):
            if self._swollen_bytes + size > limits.MAX_SWOLLEN_BYTES:
                raise Unreadable(
                    say(
                        "It expands more than {ratio} times, and no more than {limit:,} MB of such "
                        "files are opened for one class.",
                        ratio=limits.MAX_EXPANSION,
                        limit=limits.MAX_SWOLLEN_BYTES // MB,
                    )
                )
            self._swollen_bytes += size
        return self._archive(entry.path).open(entry.member)

    def _archive(self, path: Path) -> ZipFile:
        # Only the last few stay open: a class may hold more zips than a process may have files.
        self._archives[path] = archive = self._archives.pop(path, None) or ZipFile(path)
        if len(self._archives) > _OPEN_ARCHIVES:
            self._archives.pop(next(iter(self._archives))).close()
        return archive

    def _list_zip(self, entry: Entry) -> list[Entry]:
        if entry.archive_depth >= limits.MAX_ARCHIVE_DEPTH:
            raise Unreadable(
                say("Zips are opened at most {limit} deep.", limit=limits.MAX_ARCHIVE_DEPTH)
            )
        # A whole class's zip may be large, but it does not shrink when it is zipped again.
        if entry.member and entry.size > max(limits.MAX_FILE_BYTES, 2 * entry.member.compress_size):
            raise too_large(entry.size, limits.MAX_FILE_BYTES)
        members = self._archive(self.on_disk(entry)).infolist()
        if len(members) > limits.MAX_ARCHIVE_ENTRIES:
            raise Unreadable(
                say("It holds more than {limit:,} files.", limit=limits.MAX_ARCHIVE_ENTRIES)
            )
        listings: dict[tuple[str, ...], list[Entry]] = {(): []}
        for member in members:
            _place(member, entry, listings)
        return listings[()]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGED as error:
        raise Unreadable(
            say("The zip is damaged or cut off. Download it or hand it in again.")
        ) from error
    except OSError as error:
        raise Unreadable(say("It cannot be opened: {cause}.", cause=str(error.strerror))) from error


def _list_folder(folder: Entry) -> list[Entry]:
    entries = []
    for path in sorted(folder.path.iterdir()):
        name, status = _disk_name(path), path.lstat()
        if stat.S_ISLNK(status.st_mode):
            target = Path(os.path.realpath(path))
            if target.is_relative_to(folder.path) and target.is_file():
                path, status = target, target.stat()
        entries.append(_disk_entry(name, f"{folder.origin}/{name}", path, status))
    return entries


def _disk_entry(name: str, origin: str, path: Path, status: os.stat_result) -> Entry:
    is_folder = stat.S_ISDIR(status.st_mode)
    refusal = None
    if stat.S_ISLNK(status.st_mode):
        refusal = say("It is a link, and links are followed only to a file in their own folder.")
    elif not is_folder and not stat.S_ISREG(status.st_mode):
        refusal = say("It is not an ordinary file.")
    return Entry(name, origin, path, is_folder, status.st_size, refusal=refusal)


def _disk_name(path: Path) -> str:
    return _text_name(os.fsencode(path.name), "latin_1")


def _text_name(raw: bytes, legacy: str) -> str:
    name = raw.decode() if raw.isascii() else decode(raw, legacy)
    return unicodedata.normalize("NFC", name)


def _place(member: ZipInfo, archive: Entry, listings: dict[tuple[str, ...], list[Entry]]) -> None:
    """Add a member to its folder's listing, making the folders that lead to it."""
    name = _member_name(member)
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    refusal = _refusal(member, name, parts)
    parts = tuple(part[-_LONGEST_NAME:] for part in parts if part != "..")
    parts = parts[: 2 * limits.MAX_FOLDER_DEPTH] + parts[2 * limits.MAX_FOLDER_DEPTH :][-1:]
    for depth in range(1, len(parts) + 1):
        is_folder = depth < len(parts) or name.endswith("/")
        if is_folder and parts[:depth] in listings:
            continue
        origin = f"{archive.origin}/{'/'.join(parts[:depth]) if is_folder else name}"
        entry = Entry(parts[depth - 1], origin, archive.path, is_folder)
        entry.archive_depth = archive.archive_depth + 1
        if is_folder:
            entry.listing = listings[parts[:depth]] = []
        else:
            entry.member, entry.size, entry.refusal = member, member.file_size, refusal
        listings[parts[: depth - 1]].append(entry)


def _member_name(member: ZipInfo) -> str:
    # Without the flag, macOS writes names in UTF-8 and Windows in the console's code page.
    is_unicode = member.flag_bits & _UTF8_NAME or member.filename != member.orig_filename
    raw = member.filename.encode("utf-8" if is_unicode else "cp437")
    return _text_name(raw, "cp850").replace("\\", "/")


def _refusal(member: ZipInfo, name: str, parts: tuple[str, ...]) -> Message | None:
    if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
        return say("Its path leads out of the zip.")
    if any(len(part.encode()) > _LONGEST_NAME for part in parts):
        return say("Its name is too long for a file system.")
    if stat.S_ISLNK(member.external_attr >> 16):
        return say("It is a link, and links in a zip are not followed.")
    if member.flag_bits & _ENCRYPTED:
        return say("It is protected by a password. Hand it in without one.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # The others expand unchecked.
        return say("It is compressed by an unusual method. Hand in an ordinary zip.")
    return None
