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


class _TranslatableError(Exception):
    """An error built from a `Message`, or from the arguments of one."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
        super().__init__(self.message)

    def __str__(self) -> str:
        return str(self.message)


class InputError(_TranslatableError, ValueError):
    """A bad argument or file. It is a ``ValueError`` whose message names the cause and the place.

    Args:
        template: The message as a ``str.format`` template, or a finished `Message`.
        **values: The values of the template's fields.

    Attributes:
        message: The text, with its ``template`` and ``values`` kept apart so that it can be translated.
    """


class UnknownWordError(_TranslatableError, KeyError):
    """A word that is not in the vocabulary. It is a ``KeyError`` whose message names the closest matches.

    Args:
        template: The message as a ``str.format`` template, or a finished `Message`.
        **values: The values of the template's fields.

    Attributes:
        message: The text, with its ``template`` and ``values`` kept apart so that it can be translated.
    """
