"""The method's default settings. Every function, command and link takes them from here."""

RHO = 10.0  # how much weaker an edge gets with each level climbed
R = 3.0  # the stretch of τ at δ90
PHI = "log"  # the curve φ through which a pause passes
P90 = 12.0  # δ90 in seconds, where there are no recalls to take it from
CAP = 20.0  # longer pauses count as this many seconds
SCALES = ("micro", "meso", "macro")  # the names of the paper's three diffusion times

# The invented ST-XOR tasks, each with the number of children at each level, coarsest first.
XOR_VARIANTS = {"st-xor": (16, 4), "st-xor-w": (32, 8), "st-xor-wh": (4, 8, 8)}
XOR_NOISE = 0.184  # the standard deviation of the log of their pauses


def scale_names(count: int) -> tuple[str, ...]:
    """The names of so many scales, finest first, whatever their times.

    >>> scale_names(2), scale_names(4)[-2:]
    (('micro', 'meso'), ('macro', 'scale4'))
    """
    return (*SCALES, *(f"scale{number}" for number in range(len(SCALES) + 1, count + 1)))[:count]
