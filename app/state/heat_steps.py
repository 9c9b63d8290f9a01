"""The choices of the figure "heat-steps", whose small graph is the same whatever list is on show."""

from trajlift_core import Hierarchy

WORDS = ("desk", "lamp", "onion", "cucumber")
SIZES = {
    "two": Hierarchy({"furniture": WORDS[:2]}),
    "four": Hierarchy({"furniture": WORDS[:2], "vegetables": WORDS[2:]}),
}
STEP_SIZES = {"large": 0.25, "medium": 0.1, "small": 0.02}
MOST_STEPS = 12
