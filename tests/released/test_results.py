"""Result files of version 1, which release 602aa74 wrote, still open and mean what they meant."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import trajlift_core as tl

HERE = Path(__file__).parent
HIERARCHY = tl.read_hierarchy(HERE / "hierarchy.json")
RECALLS = tl.read_recalls(HERE / "recalls.csv", HIERARCHY, pause_after="pause")


def test_saved_embeddings_are_those_of_their_saved_settings():
    with np.load(HERE / "lift-v1.npz") as saved:
        settings = {name: saved[name].tolist() for name in ("rho", "r", "p90", "cap", "scale_times")}
        lifted = tl.TrajLift(HIERARCHY, **settings).lift(saved["recalled"].tolist(), saved["pauses"])
        assert saved["format_version"] == 1 and tuple(saved["words"]) == HIERARCHY.words
        table = pd.read_csv(HERE / "lift-v1.csv")
        for name in ("modulated", "residual"):
            assert_allclose(saved[name], getattr(lifted, name), atol=1e-12)
            rows = table.loc[table.array_name == name, list(HIERARCHY.words)]
            assert_allclose(rows, saved[name].reshape(-1, len(HIERARCHY)), atol=1e-12)


@pytest.mark.parametrize("suffix", ["csv", "npz"])
def test_each_saved_statistic_has_the_same_name_and_value_today(suffix, tmp_path):
    tl.write_summary(tmp_path / f"summary.{suffix}", tl.summarize(RECALLS))
    saved, today = statistics(HERE / f"summary-v1.{suffix}"), statistics(tmp_path / f"summary.{suffix}")
    assert len(saved) > 15
    for name, value in saved.items():
        assert_allclose(np.array(today[name], float), np.array(value, float), atol=1e-12, err_msg=name)


def statistics(path):
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return dict(arrays)
    return pd.read_csv(path, index_col="statistic").value.replace(["True", "False"], ["1", "0"]).to_dict()
