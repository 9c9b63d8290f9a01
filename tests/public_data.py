"""Where the public data sets are. docs/development.md says how to get them."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("TRAJLIFT_DATA", ROOT.parent / "shared" / "data"))


def public(name):
    """The path of a public file, such as "catfr/catfr_recalls.csv". Skips the test if it is absent."""
    if not (DATA / name).is_file():
        pytest.skip(f"{name} is absent: set TRAJLIFT_DATA to the folder that holds it")
    return DATA / name
