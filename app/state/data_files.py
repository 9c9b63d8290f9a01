"""The files that data were read from, with their reading options, so that copied code can read them again."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from trajlift_core import Settings


@dataclass(frozen=True)
class Reading:
    """
    Attributes:
        files: Their names. Typed text has none.
        options: By the keywords of the core's reader. Those that are empty are at their defaults.
        typed: The text, if it was typed into the page.
    """

    files: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    typed: str = ""

    @property
    def given_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if value not in (None, "", (), [])}


@dataclass(frozen=True)
class DataFiles:
    """
    Attributes:
        aliases: The tables of misspellings for the recalls.
        corrections: The misspellings that were corrected on the page, each with its word.
        settings: Those in the hierarchy's file, if that is a settings file.
    """

    hierarchy: Reading | None = None
    model: Reading | None = None
    graph: Reading | None = None
    recalls: Reading | None = None
    aliases: Reading | None = None
    corrections: Mapping[str, str] = field(default_factory=dict)
    settings: "Settings | None" = None

    def without_folders(self) -> Self:
        """For a visitor who is not to learn where the server keeps its files."""
        readings = {one.name: getattr(self, one.name) for one in fields(self)}
        changes: dict[str, Any] = {
            name: replace(one, files=tuple(os.path.basename(os.path.normpath(file)) for file in one.files))
            for name, one in readings.items()
            if isinstance(one, Reading)
        }
        return replace(self, **changes)
