"""Messages that keep their wording apart from their values, so that an interface can translate them."""

from typing import Any, Self


class Message(str):
    """An English sentence that remembers its ``str.format`` template and values.

    >>> note = Message("Row {row} is empty.", row=3)
    >>> note, note.template, note.values
    ('Row 3 is empty.', 'Row {row} is empty.', {'row': 3})
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: Any) -> Self:
        self = super().__new__(cls, template.format(**values))
        self.template, self.values = template, values
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.values


class _Explained(Exception):
    """An error built from a `Message`, or from the arguments of one."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
        super().__init__(self.message)

    def __str__(self) -> str:
        return str(self.message)


class InputError(_Explained, ValueError):
    """A bad argument or file. The message names the cause and the place."""


class UnknownWordError(_Explained, KeyError):
    """A word that is not in the vocabulary. The message names the closest matches."""
