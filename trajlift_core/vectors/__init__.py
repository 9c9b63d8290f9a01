"""Word vectors, seeded and learned: one-hot, heat, skip-gram, CBOW, subwords and GloVe, in one table type."""

from .corpus import Corpus, invented_corpus
from .fixed import cosines_kept, embedding_matrix, heat_vectors, one_hot
from .least_squares import glove
from .negative_sampling import cbow, skip_gram, subwords
from .ngrams import SubwordVectors
from .plane import word_map
from .reading import read_vectors
from .recovery import category_recovery, misfile, recovery_curves
from .table import WordVectors
from .text import text_corpus
from .writing import write_projector, write_word2vec

__all__ = [
    "Corpus",
    "SubwordVectors",
    "WordVectors",
    "category_recovery",
    "cbow",
    "cosines_kept",
    "embedding_matrix",
    "glove",
    "heat_vectors",
    "invented_corpus",
    "misfile",
    "one_hot",
    "read_vectors",
    "recovery_curves",
    "skip_gram",
    "subwords",
    "text_corpus",
    "word_map",
    "write_projector",
    "write_word2vec",
]
