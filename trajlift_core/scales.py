"""The names of the scales, for the page, links, commands and result files alike."""

SCALES = ("micro", "meso", "macro")


def scale_names(count: int) -> tuple[str, ...]:
    """The names of so many scales, finest first, whatever their times.

    >>> scale_names(2), scale_names(4)[-2:]
    (('micro', 'meso'), ('macro', 'scale4'))
    """
    return (*SCALES, *(f"scale{number}" for number in range(len(SCALES) + 1, count + 1)))[:count]
