"""The words and groups of the lists that come with the package."""

from typing import Any

TREES: dict[str, dict[str, Any]] = {
    "hkllt": {
        "abstract": {
            "relatives": ["grandmother", "aunt", "niece", "cousin"],
            "countries": ["India", "Switzerland", "Laos", "Chile"],
        },
        "concrete": {
            "vegetables": ["eggplant", "cucumber", "mustard greens", "onion"],
            "furniture": ["desk", "mirror", "lamp", "wardrobe"],
        },
    },
    "two-level": {
        "fruit": ["apple", "banana", "grape", "peach", "cherry"],
        "tools": ["hammer", "saw", "drill", "wrench", "pliers"],
        "clothes": ["shirt", "coat", "skirt", "sock", "scarf"],
        "instruments": ["piano", "violin", "drum", "flute", "guitar"],
    },
    "four-level": {
        "living": {
            "animals": {"mammals": ["horse", "pig", "rabbit"], "birds": ["sparrow", "owl", "duck"]},
            "plants": {"trees": ["oak", "pine", "willow"], "flowers": ["rose", "tulip", "lily"]},
        },
        "made": {
            "vehicles": {"road": ["bus", "truck", "bicycle"], "water": ["canoe", "ferry", "yacht"]},
            "kitchenware": {"cutlery": ["fork", "knife", "spoon"], "crockery": ["plate", "bowl", "cup"]},
        },
    },
    "uneven": {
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
    },
}
