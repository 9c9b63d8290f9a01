"""Where the prose, templates, CSS and JavaScript are."""

from functools import cache
from pathlib import Path

_HERE = Path(__file__).resolve().parent
# A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _HERE / "assets" if (_HERE / "assets").is_dir() else _HERE.parent / "assets"


@cache
def read(*names: str) -> str:
    """The text of some assets, joined."""
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)
