"""``trajlift summary``: describe a recall file and suggest settings."""

import argparse
import itertools
import json
from collections.abc import Iterator
from typing import Any, Literal

import trajlift_core as tl
from trajlift_core.analysis import Estimate
from trajlift_core.files import file_format
from trajlift_core.suggestion import is_quick_to_suggest, reach

from . import _reading, _study

_LEFT_OUT = "left out, because they are slow to find for a list this large. Add --suggest to wait for them"
_VERDICTS = {
    "helps": "pauses help heat to predict the next word",
    "none": "these recalls show no clear gain from pauses",
    "hurts": "pauses make the prediction worse",
    "untested": "the test needs five participants, or one participant with five sequences",
}
_WINNERS = {
    "heat": "heat predicts better than the rival, which uses categories and pauses but no heat",
    "rival": "the rival, which uses categories and pauses but no heat, predicts better than heat",
    "neither": "heat is level with the rival, which uses categories and pauses but no heat",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _study.add_arguments(parser, "rho", "scale_times", "p90", "cap")
    add = parser.add_argument
    _reading.add_participant_argument(parser.add_argument)
    add("--by", metavar="COL", help="compare the groups of this column, with bootstrap intervals")
    add("--test", action="store_true", help="test whether pauses help to predict the next word")
    add("--seed", type=int, default=0, help="of the bootstrap and of the test (default: 0)")
    add("--json", action="store_true", help="print JSON")
    add("-o", "--output", metavar="FILE", help="also write the summary to a .csv or .npz file")
    add("--report", metavar="FILE", help="write what became of every row to a CSV file")
    add("--matches", action="store_true", help="add close matches for off-list words to the report (slow)")
    add("--suggest", action="store_true", help="suggest settings even if that takes more than a few seconds")
    add(
        "--save-settings",
        metavar="FILE",
        help="write the hierarchy, and the settings that lift and table would use, as JSON",
    )
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.output:
        file_format(args.output)
    if args.matches and not args.report:
        raise tl.InputError("--matches needs --report FILE.")
    _reading.check_suffix(args.report, ".csv")
    _reading.check_suffix(args.save_settings, ".json")
    _reading.check_outputs(args, args.output, args.report, args.save_settings)
    study = _study.load(args)
    recalls, graph = study.recalls_in_use, study.graph_in_use
    settings = tl.Settings.of(study) if args.save_settings else None  # it may refuse, so before any writing
    suggested: tl.Suggestion | Literal[False] = False
    if args.suggest or args.save_settings or args.test or is_quick_to_suggest(graph):
        suggested = study.suggestion
    else:
        _reading.tell([f"The suggested settings are {_LEFT_OUT}."])
    summary = tl.summarize(recalls, participant=args.participant, suggested=suggested)
    resampling: dict[str, Any] = {"participant": args.participant, "seed": abs(args.seed)}
    comparison = test = None
    if args.by:
        with _reading.progress_bar("Resampling", delay=1) as progress:
            comparison = tl.compare(recalls, args.by, progress=progress, suggested=suggested, **resampling)
    if args.test:
        method: dict[str, Any] = {"r": study.r, "p90": study.p90, "cap": study.cap, "phi": study.phi}
        test = tl.pause_test(
            recalls, graph=graph, most_rho=reach(study.suggestion.rho), **method, **resampling
        )

    if args.output:
        tl.write_summary(args.output, summary, comparison=comparison)
    if args.report:
        with _reading.progress_bar("Report") as progress:
            recalls.report.write_csv(args.report, matches=args.matches, progress=progress)
    if settings:
        settings.save(args.save_settings)
    source = graph.source if isinstance(graph, tl.WordGraph) else None
    if args.json:
        further = {
            "graph": source,
            "comparison": comparison and comparison.to_dict(),
            "test": test and test.to_dict(),
        }
        plain = summary.to_dict() | {name: value for name, value in further.items() if value}
        print(json.dumps(plain, indent=2, allow_nan=False))
        return
    lines = [_summary_text(summary)]
    if source and suggested:
        lines.append(f"{'Suggested for':24}the {_study.graph_name(source)}")
    if comparison:
        lines.extend(_comparison_lines(comparison))
    if test:
        lines.extend(_test_lines(test))
    print("\n".join(lines))


def _test_lines(test: tl.PauseTest) -> Iterator[str]:
    def interval(estimate: Estimate) -> str:
        return f"{estimate.value:+.4f} ({estimate.low:+.4f} to {estimate.high:+.4f})"

    held_out = "sequences" if test.by_sequence else "participants"
    yield f"\nThe next-word test, on {test.steps:,} steps of {test.participants:,} held-out {held_out}."
    if (baseline := test.frequency_held_out) is not None:
        yield "Scores are in nats per step, and higher is better. Differences have 95% intervals."
        rows = {
            "Frequency alone": f"{baseline:.4f}",
            "Heat and frequency": f"{baseline + (test.over_frequency.value or 0):.4f}",
            "Rival and frequency": f"{baseline + (test.rival_over_frequency.value or 0):.4f}",
            "Heat less frequency": interval(test.over_frequency),
            "Heat less the rival": interval(test.over_rival),
            "Pauses add to heat": interval(test.gain),
            "Shuffled pauses add": interval(test.shuffled_gain),
            "Winner": f"{test.winner}: {_WINNERS[test.winner]}",
        }
        yield from (f"{name:24}{value}" for name, value in rows.items())
    yield f"{'Verdict':24}{test.verdict}: {_VERDICTS[test.verdict]}"


def _comparison_lines(comparison: tl.Comparison) -> Iterator[str]:
    def number(value: float | None) -> str:
        return "none" if value is None else f"{value:.4f}"

    resamples = f"{comparison.resamples:,} resamples of participants (seed {comparison.seed})"
    yield f"\nBy {comparison.by}, with 95% intervals from {resamples}."
    for name, group in comparison.groups.items():
        yield f"{name!r}: {group.participants:,} participants, {group.sequences:,} sequences"
    if comparison.paired:
        yield f"{comparison.paired:,} ids are in several groups. Each is resampled as one person."
    if any(row.low is None for row in comparison.differences):
        yield "An interval needs at least three participants with a value in each group."
    by_pair_of_groups = itertools.groupby(comparison.differences, lambda row: (row.first, row.second))
    for (first, second), rows in by_pair_of_groups:
        yield f"\n{'':24}{first!r:>12}{second!r:>12}{'difference':>12}  interval"
        for row in rows:
            values = "".join(f"{number(v):>12}" for v in (row.first_value, row.second_value, row.difference))
            interval = "none" if row.low is None else f"{number(row.low)} to {number(row.high)}"
            yield f"{row.statistic:24}{values}  {interval}"


def _summary_text(summary: tl.Summary) -> str:
    def seconds(value: float | None) -> str:
        return "none" if value is None else f"{value:.4f} s"

    cluster_size = summary.mean_cluster_size
    lines = {
        "Hierarchy": f"{summary.words:,} words, {summary.categories:,} categories, {summary.levels} levels",
        "Sequences": f"{summary.sequences:,} ({summary.empty_sequences:,} empty)",
        "Rows": f"{summary.rows:,} ({summary.off_list:,} off the list, {summary.repeats:,} repeats)",
        "Known pauses": f"{summary.known_pauses:,} ({summary.capped_pauses:,} over the cap)",
        "Unknown pauses": f"{summary.missing_pauses:,} missing, {summary.zero_pauses:,} zero, "
        f"{summary.negative_pauses:,} negative",
        "Median pause": seconds(summary.median_pause),
        "90th percentile": seconds(summary.p90_pause),
        "Mean pause within": f"{seconds(summary.mean_within_pause)} ({summary.within_steps:,} steps)",
        "Mean pause at switches": f"{seconds(summary.mean_switch_pause)} ({summary.switch_steps:,} steps)",
        "Slower at switches": f"{summary.slower_at_switches:,} of "
        f"{summary.participants_compared:,} participants",
        "Mean cluster size": "none" if cluster_size is None else f"{cluster_size:.2f} words",
        "Suggested": _LEFT_OUT,
    }
    if best := summary.suggested:
        times = ",".join(f"{time:.6g}" for time in best.scale_times)
        lines["Suggested"] = f"--rho {best.rho:g} --scale-times {times}"
    if summary.switch == "shared":
        lines["A switch is"] = "a step between words that share no category"
    if best and best.within is not None:
        lines["Mean cosine there"] = f"{best.within:.3f} within a category, {best.across:.3f} across"
    unresolved = [str(level) for level, resolved in enumerate(best.resolved if best else ()) if not resolved]
    if unresolved:
        lines["Cannot be resolved"] = f"level {', '.join(unresolved)} (0 is the words, 1 their categories)"
    return "\n".join(f"{name:24}{value}" for name, value in lines.items())
