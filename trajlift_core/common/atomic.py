"""Writes that leave either the whole new file or the old one."""

import contextlib
import errno
import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

Target = str | os.PathLike[str] | BinaryIO
_ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_not_protected(path: str | os.PathLike[str]) -> None:
    """Refuse a write-protected file. Replacing it would succeed, because that needs only its folder."""
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & _ANY_WRITE_BIT):
        raise PermissionError(errno.EACCES, "The file is write-protected", os.fspath(path))


@contextlib.contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of ``path`` only if the block ends without an error."""
    check_not_protected(path)
    final = Path(os.path.realpath(path))
    partial = final.parent / f".{final.name[:40]}.{uuid.uuid4().hex[:12]}.part"
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
            with open(path, "wb") as stream:
                yield stream
            return
        with open(partial, "xb") as stream:
            if final.exists():
                shutil.copymode(final, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(partial, final)
    except OSError as error:
        # The error should name the caller's path, not the temporary file.
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def open_target(target: Target) -> contextlib.AbstractContextManager[BinaryIO]:
    """An atomic write to a path, or a binary stream as it is, left open."""
    return atomic_write(target) if isinstance(target, str | os.PathLike) else contextlib.nullcontext(target)
