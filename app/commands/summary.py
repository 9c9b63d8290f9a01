"""``trajlift summary``: describe a recall file and suggest settings."""

import argparse
import itertools
import json
from collections.abc import Iterator

import trajlift_core as tl
from trajlift_core.files import file_format

from . import _method, _reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)
    _method.add_method_arguments(parser)
    add = parser.add_argument
    add("--participant", metavar="COL", help="the column of participants (default: the first id column)")
    add("--by", metavar="COL", help="compare the groups of this column, with bootstrap intervals")
    add("--seed", type=int, default=0, help="of the bootstrap (default: 0)")
    add("--json", action="store_true", help="print JSON")
    add("-o", "--output", metavar="FILE", help="also write the summary to a .csv or .npz file")
    add("--report", metavar="FILE", help="write what became of every row to a CSV file")
    add("--matches", action="store_true", help="add close matches for off-list words to the report (slow)")
    add(
        "--save-settings",
        metavar="FILE",
        help="write the hierarchy, graph, phi, suggested scales and p90 as JSON",
    )


def run(args: argparse.Namespace) -> None:
    if args.output:
        file_format(args.output)
    if args.matches and not args.report:
        raise tl.InputError("--matches needs --report FILE.")
    _reading.check_outputs(args, args.output, args.report, args.save_settings)
    given = _method.load_settings(args)
    if args.phi and not args.save_settings:
        _reading.tell(["--phi changes nothing in a summary. It is kept by --save-settings."])
    recalls = _reading.load_recalls(args, given.hierarchy)
    with _reading.progress_bar("Suggesting settings", delay=1) as progress:
        suggested = tl.suggest(given.graph or given.hierarchy, progress=progress)
    summary = tl.summarize(recalls, participant=args.participant, suggested=suggested)
    comparison = None
    if args.by:
        with _reading.progress_bar("Resampling", delay=1) as progress:
            options = {"participant": args.participant, "seed": abs(args.seed), "suggested": suggested}
            comparison = tl.compare(recalls, args.by, progress=progress, **options)
    if args.output:
        tl.write_summary(args.output, summary, comparison=comparison)
    if args.report:
        with _reading.progress_bar("Report") as progress:
            recalls.report.write_csv(args.report, matches=args.matches, progress=progress)
    if args.save_settings:
        best = summary.suggested
        p90 = summary.p90_pause or tl.Settings.p90
        saved = tl.Settings(
            given.hierarchy,
            rho=best.rho,
            scale_times=best.scale_times,
            p90=p90,
            phi=given.phi,
            graph=given.graph,
        )
        saved.save(args.save_settings)
    if args.json:
        compared = {"comparison": comparison.to_dict()} if comparison else {}
        graph = {"graph": given.graph.source} if given.graph else {}
        print(json.dumps(summary.to_dict() | graph | compared, indent=2, allow_nan=False))
    else:
        lines = [_summary_text(summary)]
        if given.graph:
            lines.append(f"{'Suggested for':24}the graph of {given.graph.source}")
        if comparison:
            lines.extend(_comparison_lines(comparison))
        print("\n".join(lines))


def _comparison_lines(comparison: tl.Comparison) -> Iterator[str]:
    def number(value: float | None) -> str:
        return "none" if value is None else f"{value:.4f}"

    resamples = f"{comparison.resamples:,} resamples of participants (seed {comparison.seed})"
    yield f"\nBy {comparison.by}, with 95% intervals from {resamples}."
    for name, group in comparison.groups.items():
        yield f"{name!r}: {group.participants:,} participants, {group.sequences:,} sequences"
    if comparison.paired:
        yield f"{comparison.paired:,} ids are in several groups. Each is resampled as one person."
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

    best = summary.suggested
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
        "Suggested": f"--rho {best.rho:g} --scale-times {','.join(f'{t:.6g}' for t in best.scale_times)}",
    }
    if summary.switch == "shared":
        lines["A switch is"] = "a step between words that share no category"
    if best.within is not None:
        lines["Mean cosine there"] = f"{best.within:.3f} within a category, {best.across:.3f} across"
    unresolved = [str(level) for level, resolved in enumerate(best.resolved) if not resolved]
    if unresolved:
        lines["Cannot be resolved"] = f"level {', '.join(unresolved)} (0 is the words, 1 their categories)"
    return "\n".join(f"{name:24}{value}" for name, value in lines.items())
