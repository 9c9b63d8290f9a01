"""Result files of format 1, written by release 602aa74, read as today's do."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from trajlift_app.commands import main

HERE = Path(__file__).parent
# The one difference: times of your own were named by number, and now have the names that the page uses.
RENAMED = {"scale_1": "micro", "scale_2": "meso"}


@pytest.mark.parametrize("name", ["lift-v1.csv", "lift-v1.npz", "summary-v1.csv", "summary-v1.npz"])
def test_a_released_result_has_todays_layout_and_numbers(name, tmp_path):
    command = name.partition("-")[0]
    options = [
        "--hierarchy",
        HERE / "hierarchy.json",
        "--recalls",
        HERE / "recalls.csv",
        "-o",
        tmp_path / name,
    ]
    options += ["--pause-after", "pause", *["--scale-times", "0.2,1.5"] * (command == "lift")]
    assert main([command, *map(str, options)]) == 0
    if name.endswith(".csv"):
        then, now = (
            pd.read_csv(folder / name).replace(["True", "False"], [1, 0]) for folder in (HERE, tmp_path)
        )
        if command == "summary":
            then, now = (frame.astype({"value": float}) for frame in (then, now))
        pd.testing.assert_frame_equal(then.replace(RENAMED), now, atol=1e-12, rtol=0)
        return
    with np.load(HERE / name) as then, np.load(tmp_path / name) as now:
        assert then.files == now.files
        for key in then.files:
            if then[key].dtype.kind == "U":
                assert [RENAMED.get(text, text) for text in then[key].flat] == list(now[key].flat)
            else:
                np.testing.assert_allclose(now[key] * 1.0, then[key] * 1.0, atol=1e-12, err_msg=key)
