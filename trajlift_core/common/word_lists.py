"""The words, groups and edges of the lists that come with the package."""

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
    "network": {
        "seaside": ["sea", "wave", "beach", "island", "boat", "sail"],
        "meals": ["fish", "dinner", "soup", "rice", "bread"],
        "cold": ["ice", "winter", "scarf", "wool", "sheep"],
    },
}

# The invented edges of the list "network", with their weights.
NETWORK_EDGES = (
    # "sea" is a hub.
    *(("sea", "wave", 5), ("sea", "beach", 4), ("sea", "island", 3), ("sea", "boat", 4), ("sea", "sail", 2)),
    *(("wave", "beach", 2), ("boat", "sail", 4)),
    # "fish" is the only bridge from the seaside to the meals.
    *(("sea", "fish", 3), ("fish", "dinner", 2), ("fish", "soup", 1)),
    *(("dinner", "soup", 4), ("dinner", "rice", 4), ("dinner", "bread", 3), ("soup", "bread", 4)),
    ("soup", "rice", 2),
    # A chain leads away from the sea.
    *(("sea", "ice", 1), ("ice", "winter", 4), ("winter", "scarf", 3), ("scarf", "wool", 4)),
    ("wool", "sheep", 5),
)
