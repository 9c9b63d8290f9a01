"""Skip-gram beside gensim, on catFR's on-list words.

Both train on all sequences with 32 dimensions, window 2, 5 negatives, 10 epochs and no subsampling, at their
own default learning rates. gensim has one worker, and our training uses no threads. Each time runs from lists
of words to vectors, so it includes building the vocabulary. The two alternate over three seeds, and the time
ratio is the median of the three wall-clock ratios. Recovery is the share of words whose nearest neighbour by
cosine is in their own category, averaged over the seeds. The central figure is run once at its defaults.
"""

from statistics import mean, median
from time import perf_counter

import trajlift_core as tl
from tests.bench.report import Row
from tests.public_data import public
from trajlift_core import vectors as tv


def timed(function, *arguments):
    start = perf_counter()
    return function(*arguments), perf_counter() - start


def run() -> list[Row]:
    from gensim.models import Word2Vec

    h = tl.read_hierarchy(public("catfr/catfr_hierarchy.csv"))
    recalls = tl.read_recalls(
        public("catfr/catfr_recalls.csv"), h, id=["subject", "session", "list"], word="word", onset="onset_s"
    )
    corpus = tv.Corpus(recalls, h)
    sequences, shared = list(corpus), {"window": 2, "epochs": 10}

    def ours(seed):
        return tv.skip_gram(
            tv.Corpus(sequences), dimensions=32, negatives=5, subsample=0, seed=seed, **shared
        )

    def theirs(seed):
        keyed = Word2Vec(
            sequences, sg=1, vector_size=32, negative=5, sample=0, min_count=1, workers=1, seed=seed, **shared
        ).wv
        return tv.WordVectors(keyed.index_to_key, keyed.vectors)

    our_runs, their_runs = zip(*[(timed(ours, seed), timed(theirs, seed)) for seed in range(3)], strict=True)
    our_score, their_score = (
        mean(tv.category_recovery(table, h) for table, _ in runs) for runs in (our_runs, their_runs)
    )
    our_time, their_time = (median(seconds for _, seconds in runs) for runs in (our_runs, their_runs))
    ratio = median(mine[1] / other[1] for mine, other in zip(our_runs, their_runs, strict=True))
    invented = tv.invented_corpus(tl.hkllt())
    return [
        Row(
            "skip-gram on catFR: gap to gensim's category recovery",
            abs(our_score - their_score),
            "",
            at_most=0.05,
            detail=f"ours {our_score:.3f}, gensim {their_score:.3f}",
        ),
        Row(
            "skip-gram on catFR: training time over gensim's",
            ratio,
            "x",
            at_most=5,
            detail=f"ours {our_time:.2f} s, gensim {their_time:.2f} s",
        ),
        Row(
            "recovery curves, invented corpus", timed(list, tv.recovery_curves(invented, tl.hkllt()))[1], "s"
        ),
        Row("recovery curves, catFR", timed(list, tv.recovery_curves(corpus, h))[1], "s"),
    ]
