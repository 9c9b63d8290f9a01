"""The word lists that come with the package. They keep the paper's ρ and scales."""

from collections.abc import Callable
from functools import cache

from .hierarchy import Hierarchy, Path, hkllt


def _two_level() -> Hierarchy:
    return Hierarchy(
        {
            "fruit": ["apple", "banana", "grape", "peach", "cherry"],
            "tools": ["hammer", "saw", "drill", "wrench", "pliers"],
            "clothes": ["shirt", "coat", "skirt", "sock", "scarf"],
            "instruments": ["piano", "violin", "drum", "flute", "guitar"],
        }
    )


def _four_level() -> Hierarchy:
    return Hierarchy(
        {
            "living": {
                "animals": {"mammals": ["horse", "pig", "rabbit"], "birds": ["sparrow", "owl", "duck"]},
                "plants": {"trees": ["oak", "pine", "willow"], "flowers": ["rose", "tulip", "lily"]},
            },
            "made": {
                "vehicles": {"road": ["bus", "truck", "bicycle"], "water": ["canoe", "ferry", "yacht"]},
                "kitchenware": {"cutlery": ["fork", "knife", "spoon"], "crockery": ["plate", "bowl", "cup"]},
            },
        }
    )


def _uneven() -> Hierarchy:
    return Hierarchy(
        {
            "nature": {
                "weather": ["rain", "snow", "wind", "fog", "thunder", "hail", "frost"],
                "landscape": ["mountain", "river", "valley", "island"],
                "sky": ["moon"],
            },
            "town": {
                "buildings": ["school", "hospital", "library", "museum", "station"],
                "jobs": ["doctor", "teacher"],
            },
            "food": {"drinks": ["tea", "coffee", "milk"]},
        }
    )


HIERARCHIES: dict[str, Callable[[], Hierarchy]] = {
    "hkllt": hkllt,
    "two-level": _two_level,
    "four-level": _four_level,
    "uneven": _uneven,
}


def is_built_in(hierarchy: Hierarchy) -> bool:
    """Whether a list has the words and groups of a built-in one, in any order."""
    return any(
        len(hierarchy) == len(placed) and placed == set(zip(hierarchy.words, hierarchy.paths, strict=True))
        for placed in _placed_words()
    )


@cache
def _placed_words() -> list[set[tuple[str, Path]]]:
    lists = (build() for build in HIERARCHIES.values())
    return [set(zip(one.words, one.paths, strict=True)) for one in lists]
