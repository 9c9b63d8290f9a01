"""Which encoding some bytes have."""

from .messages import InputError, Message

# The encodings that may be detected. If chardet may choose any, it often gives a short file a rare one.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1252", "cp1251", "cp1253", "gb18030", "big5hkscs", "cp932", "cp949")


def encoding_of(name: str, data: bytes) -> str:
    """Detect the encoding of a file's bytes, and refuse a file that is not text."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False)
    if not found["encoding"]:
        raise InputError(
            "{name} is not text, so it cannot be read here. Its type is {kind}. "
            "Unpack it if it is compressed, or save it as CSV or plain text.",
            name=name,
            kind=found["mime_type"],
        )
    return found["encoding"]


def notes_on_encoding(name: str, encoding: str) -> list[Message]:
    """A note that tells the user which encoding was guessed, or no note for Unicode, which is no guess."""
    if encoding in _UNICODE:
        return []
    note = Message(
        "{name} is not UTF-8, so it was read as {encoding}. If words look wrong, save it as UTF-8.",
        name=name,
        encoding=encoding,
    )
    return [note]
