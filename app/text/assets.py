"""Where the prose, templates, CSS and JavaScript are."""

from functools import cache
from pathlib import Path

_APP = Path(__file__).resolve().parents[1]
# A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _APP / "assets" if (_APP / "assets").is_dir() else _APP.parent / "assets"


@cache
def read(*names: str) -> str:
    """The text of some assets, joined."""
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)
