"""Skip-gram, CBOW and subwords beside gensim, on catFR's on-list words.

Both train on all sequences with 32 dimensions, window 2, 5 negatives, 10 epochs and no subsampling, at their
own default learning rates. gensim has one worker, and our training uses no threads. Each time runs from lists
of words to vectors, so it includes building the vocabulary. The two alternate over three seeds, and the time
ratio is the median of the three wall-clock ratios. Recovery is the share of words whose nearest neighbour by
cosine is in their own category, averaged over the seeds. Subwords meet both kinds of ``FastText``: skip-gram,
which is the same model, and its default of CBOW. Figure 23 is run once at its defaults.
"""

from statistics import mean, median
from time import perf_counter

from gensim.models import FastText, Word2Vec

import trajlift_core as tl
from tests.bench.report import Row
from tests.public_data import public
from trajlift_core import vectors as tv


def timed(function, *arguments):
    start = perf_counter()
    return function(*arguments), perf_counter() - start


def race(name, learn, model, sg, sequences, h, most_time):
    shared = {"window": 2, "epochs": 10}

    def ours(seed):
        return learn(tv.Corpus(sequences), dimensions=32, negatives=5, subsample=0, seed=seed, **shared)

    def theirs(seed):
        keyed = model(
            sequences,
            sg=sg,
            vector_size=32,
            negative=5,
            sample=0,
            min_count=1,
            workers=1,
            seed=seed,
            **shared,
        ).wv
        return tv.WordVectors(keyed.index_to_key, keyed.vectors)

    runs = [*zip(*[(timed(ours, seed), timed(theirs, seed)) for seed in range(3)], strict=True)]
    scores = [mean(tv.category_recovery(table, h) for table, _ in side) for side in runs]
    times = [median(seconds for _, seconds in side) for side in runs]
    ratio = median(mine[1] / other[1] for mine, other in zip(*runs, strict=True))
    pair = f"{name} against {model.__name__}(sg={sg})"
    return [
        Row(
            f"{pair}: gap in recovery",
            abs(scores[0] - scores[1]),
            "",
            at_most=0.05,
            detail="ours {:.3f}, gensim {:.3f}".format(*scores),
        ),
        Row(
            f"{pair}: time",
            ratio,
            "x",
            at_most=most_time,
            detail="ours {:.2f} s, gensim {:.2f} s".format(*times),
        ),
    ]


def run() -> list[Row]:
    h = tl.read_hierarchy(public("catfr/catfr_hierarchy.csv"))
    recalls = tl.read_recalls(
        public("catfr/catfr_recalls.csv"), h, id=["subject", "session", "list"], word="word", onset="onset_s"
    )
    corpus = tv.Corpus(recalls, h)
    invented = tv.invented_corpus(tl.hkllt())
    return [
        *race("skip-gram", tv.skip_gram, Word2Vec, 1, list(corpus), h, 5),
        *race("CBOW", tv.cbow, Word2Vec, 0, list(corpus), h, 3),
        *race("subwords", tv.subwords, FastText, 1, list(corpus), h, 3),
        *race("subwords", tv.subwords, FastText, 0, list(corpus), h, 3),
        Row(
            "recovery curves, invented corpus", timed(list, tv.recovery_curves(invented, tl.hkllt()))[1], "s"
        ),
        Row("recovery curves, catFR", timed(list, tv.recovery_curves(corpus, h))[1], "s"),
    ]
