"""Tables, comparisons and the next-word score, against dense matrices and loops. The data is invented."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import trajlift_core as tl
from tests.oracle import Dense, even_tree, random_tree, stretch


def invented(tree, rng, people=8, lists=2, length=9):
    words = [*Dense(tree, 2).words, "sofa"]
    rows = [
        (
            f"P{person}",
            trial,
            "old" if person % 2 else "young",
            rng.choice(words),
            rng.choice([0, 1, 1, 1]) * rng.lognormal(1, 1),
        )
        for person, trial, _ in np.ndindex(people, lists, length)
    ]
    frame = pd.DataFrame(rows, columns=["subject", "list", "age", "word", "pause"])
    return frame, tl.read_recalls(frame, tl.Hierarchy(tree), pause_after="pause", id="subject,list")


def steps_of(frame):
    for _, one in frame.groupby(["subject", "list"], sort=False):
        for position, (row, after) in enumerate(itertools.pairwise(one.itertuples()), start=1):
            if "sofa" not in (row.word, after.word):
                yield position, row, after.word


@pytest.mark.parametrize("seed", range(12))
def test_the_score_and_the_step_table_match_dense_matrices(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, depth=1 + seed % 4) if seed else even_tree(3, 4)
    rho, tau, r = 10 ** rng.uniform(0, 2.5), 10 ** rng.uniform(-2, 1.5), rng.uniform(1, 5)
    (frame, recalls), dense, logs, rows = invented(tree, rng, people=4), Dense(tree, rho), [], []
    p90 = np.percentile(frame.pause[frame.pause > 0], 90)
    for position, row, after in steps_of(frame):
        v, j, pause = dense.words.index(row.word), dense.words.index(after), row.pause or np.nan
        heat = dense.heat(row.word, tau * stretch(pause, r, p90))
        if v != j and pause > 0:
            logs.append(np.log(heat[j] / np.delete(heat, v).sum()))
        length = np.linalg.norm(dense.residual(row.word, tau, pause, r, p90)) if pause > 0 else np.nan
        rows.append([position, dense.distance[v, j] > 1, pause, dense.cosines(tau)[v, j], length])
    assert tl.next_word_score(recalls, rho=rho, tau=tau, r=r) == pytest.approx(np.mean(logs), abs=1e-7)
    lift = tl.TrajLift(recalls.hierarchy, rho=rho, r=r, scale_times=[tau]).fit(recalls)
    table = tl.tabulate(recalls, lift=lift)
    found = table[["position", "switch", "pause_after_s", "cosine_micro", "residual_micro"]]
    np.testing.assert_allclose(found.to_numpy(float), np.array(rows, float), atol=1e-12)
    assert table.age.tolist() == [row.age for _, row, _ in steps_of(frame)]


@pytest.mark.parametrize(("per", "keys"), [("sequence", ["subject", "list"]), ("participant", ["subject"])])
def test_sequences_and_participants_pool_their_steps(per, keys):
    frame, recalls = invented(even_tree(3, 4), np.random.default_rng(0))
    table, steps = tl.tabulate(recalls, per).set_index(keys), tl.tabulate(recalls)
    assert ("list" in table.reset_index()) == (per == "sequence") and table.age.iloc[0] == "young"
    grouped, said = steps.groupby(keys), frame[frame.word != "sofa"].astype({"list": str})
    said = said.assign(repeat=said.duplicated(["subject", "list", "word"]), category=said.word.str[:2])
    said["opens"] = said.category != said.groupby(["subject", "list"]).category.shift()
    expected = {
        "words": said.groupby(keys).size(),
        "repeats": said.groupby(keys).repeat.sum(),
        "mean_cluster_size": 1 / said.groupby(keys).opens.mean(),
        "switches": grouped.switch.sum(),
        "mean_within_pause_s": steps[~steps.switch].groupby(keys).pause_after_s.mean(),
        "mean_switch_pause_s": steps[steps.switch].groupby(keys).pause_after_s.mean(),
        "mean_cosine_meso": grouped.cosine_meso.mean(),
        "mean_residual_meso": grouped.residual_meso.mean(),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(table[name], values.reindex(table.index), err_msg=name)


def test_tables_of_nothing_have_their_columns():
    recalls = tl.Recalls.from_lists(tl.hkllt(), [["desk"], []])
    assert tl.tabulate(recalls).shape == (0, 16) and tl.tabulate(recalls, "sequence").words.tolist() == [1, 0]
    with pytest.raises(tl.InputError, match="nothing to score"):
        tl.next_word_score(recalls)


def test_intervals_match_scipys_bootstrap_of_participants():
    frame, recalls = invented(even_tree(3, 4), np.random.default_rng(1), people=30)
    comparison = tl.compare(recalls, "AGE", resamples=4000)
    found = {one.statistic: one for one in comparison.differences}
    pauses = [one.pause[one.pause > 0].to_numpy() for _, one in frame.groupby("subject", sort=False)]

    def difference(young, old):
        return np.subtract(*(np.median(np.concatenate([pauses[k] for k in group])) for group in (young, old)))

    groups = np.arange(0, 30, 2), np.arange(1, 30, 2)
    theirs = stats.bootstrap(groups, difference, method="percentile", n_resamples=4000, random_state=0)
    ours, (low, high) = found["median_pause"], theirs.confidence_interval
    assert ours.difference == pytest.approx(difference(*groups))
    widening = np.sqrt(15 / 14) * stats.t.ppf(0.975, 14) / stats.norm.ppf(0.975)  # for 15 people a group
    widened = ours.difference + widening * (np.array([low, high]) - ours.difference)
    assert (ours.low, ours.high) == pytest.approx(widened, abs=0.06 * (high - low))
    for name in ("mean_within_pause", "mean_switch_pause", "mean_cluster_size", "p90_pause"):
        assert found[name].second_value == pytest.approx(getattr(comparison.groups["old"], name))
    again, other = (tl.compare(recalls, "age", resamples=200, seed=seed).differences for seed in (5, 6))
    assert again == tl.compare(recalls, "age", resamples=200, seed=5).differences != other


def test_a_person_in_both_groups_is_resampled_as_one():
    rows = [
        (p, trial, word, p + 1 + trial) for p in range(6) for trial in (0, 1) for word in ("desk", "lamp")
    ]
    recalls = tl.read_recalls(
        pd.DataFrame(rows, columns=["id", "list", "word", "t"]), tl.hkllt(), pause_after="t"
    )
    comparison = tl.compare(recalls, "list", resamples=200)
    within, switch = (
        next(d for d in comparison.differences if d.statistic == f"mean_{k}_pause")
        for k in ("within", "switch")
    )
    assert comparison.paired == 6 and (within.low, within.high) == pytest.approx((-1, -1))
    assert (switch.difference, switch.low) == (None, None)
    assert {one.low for one in tl.compare(recalls, "id", resamples=20).differences} == {None}
    with pytest.raises(tl.InputError, match="2 to 8 groups, but the column 'list' has 1"):
        tl.compare(recalls.subset([0, 2]), "list")
