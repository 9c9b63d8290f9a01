"""Invented recalls of the HKLLT words. model-v1.safetensors was trained on the default file with

trajlift train --recalls invented.csv --id person,trial --word word --pause-after pause --label kind
    --group person --model steps --splits 3 --epochs 15 -o model-v1.safetensors

Never write that model again: it shows that files of version 1 still load.
"""

from pathlib import Path

import numpy as np

from trajlift_core import hkllt

MODEL_V1 = Path(__file__).with_name("model-v1.safetensors")
READING = ["--id", "person,trial", "--word", "word", "--pause-after", "pause"]


def sequences(people=24, trials=8, seed=0):
    """Even people are slow when they switch category, and odd people when they stay in one."""
    rng, words = np.random.default_rng(seed), hkllt().words
    for person in range(people):
        for trial in range(trials):
            stays = rng.random(rng.integers(6, 11)) < 0.5
            categories = np.cumsum([rng.integers(4), *(rng.integers(1, 4, len(stays)) * ~stays)]) % 4
            pauses = np.where(stays == (person % 2 == 0), 1.0, 5.0) * rng.lognormal(0, 0.2, len(stays))
            said = [words[4 * category + rng.integers(4)] for category in categories]
            yield (
                f"p{person}",
                trial,
                ("slow switches", "slow stays")[person % 2],
                said,
                [*pauses.round(2), np.nan],
            )


def write(path, **options):
    lines = ["person,trial,kind,word,pause"]
    for person, trial, kind, words, pauses in sequences(**options):
        for word, pause in zip(words, pauses, strict=True):
            lines.append(f"{person},{trial},{kind},{word},{'' if np.isnan(pause) else pause}")
    path.write_text("\n".join(lines) + "\n")
    return path
