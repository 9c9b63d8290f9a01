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
from tests.bench.report import Row, warn
from tests.public_data import DATA
from trajlift_core import vectors as tv

# Each learner's name, our function, gensim's model and its `sg` option, and the target for the time ratio.
COMPARISONS = (
    ("skip-gram", tv.skip_gram, Word2Vec, 1, 5),
    ("CBOW", tv.cbow, Word2Vec, 0, 3),
    ("subwords", tv.subwords, FastText, 1, 3),
    ("subwords", tv.subwords, FastText, 0, 3),
)


def comparison_rows(comparison, sequences, hierarchy, seeds, epochs):
    name, learn, model, sg, target = comparison

    def ours(seed):
        corpus = tv.Corpus(sequences)
        return learn(corpus, dimensions=32, window=2, negatives=5, epochs=epochs, subsample=0, seed=seed)

    def gensim(seed):
        trained = model(
            sequences,
            sg=sg,
            vector_size=32,
            window=2,
            negative=5,
            epochs=epochs,
            sample=0,
            min_count=1,
            workers=1,
            seed=seed,
        )
        return tv.WordVectors(trained.wv.index_to_key, trained.wv.vectors)

    times, vectors = {ours: [], gensim: []}, {ours: [], gensim: []}
    for seed in range(seeds):
        for train in (ours, gensim):
            start = perf_counter()
            vectors[train].append(train(seed))
            times[train].append(perf_counter() - start)

    title = f"{name} against {model.__name__}(sg={sg})"
    our_score = mean(tv.category_recovery(table, hierarchy) for table in vectors[ours])
    their_score = mean(tv.category_recovery(table, hierarchy) for table in vectors[gensim])
    detail = f"ours {our_score:.3f}, gensim {their_score:.3f}"
    yield Row(f"{title}: gap in recovery", abs(our_score - their_score), "", at_most=0.05, detail=detail)
    ratio = median(own / other for own, other in zip(times[ours], times[gensim], strict=True))
    detail = f"ours {median(times[ours]):.2f} s, gensim {median(times[gensim]):.2f} s"
    yield Row(f"{title}: time", ratio, "x", at_most=target, detail=detail)


def recovery_curves_row(name, corpus, hierarchy, options):
    """The time that figure 23 takes to compute."""
    start = perf_counter()
    list(tv.recovery_curves(corpus, hierarchy, **options))
    return Row(f"recovery curves, {name}", perf_counter() - start, "s")


def run(tiny=False):
    recalls_file = DATA / "catfr/catfr_recalls.csv"
    if not recalls_file.is_file():
        warn("catFR is absent, so the learners are not timed: set TRAJLIFT_DATA.")
        return
    hierarchy = tl.read_hierarchy(DATA / "catfr/catfr_hierarchy.csv")
    ids = ["subject", "session", "list"]
    recalls = tl.read_recalls(recalls_file, hierarchy, id=ids, word="word", onset="onset_s")
    corpus = tv.Corpus(recalls, hierarchy)

    seeds, epochs = (1, 1) if tiny else (3, 10)
    for comparison in COMPARISONS:
        yield from comparison_rows(comparison, list(corpus), hierarchy, seeds, epochs)
    options = {"sizes": [200], "seeds": 1} if tiny else {}
    yield recovery_curves_row("invented corpus", tv.invented_corpus(tl.hkllt()), tl.hkllt(), options)
    yield recovery_curves_row("catFR", corpus, hierarchy, options)
