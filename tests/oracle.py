"""The method written out with dense matrices. It shares no code with the core."""

import numpy as np
from scipy.linalg import expm


def leaves(tree, path=()):
    if isinstance(tree, dict):
        return [leaf for name, child in tree.items() for leaf in leaves(child, (*path, name))]
    return [(*path, word) for word in tree]


class Dense:
    def __init__(self, tree, rho, distance=None):
        """``distance`` takes the place of the tree's own distances. It has zeros on its diagonal."""
        self.paths = leaves(tree)
        self.words = [path[-1] for path in self.paths]
        self.depth = len(self.paths[0])
        prefixes = [
            np.unique(["\0".join(path[:k]) + "." for path in self.paths], return_inverse=True)[1]
            for k in range(self.depth, -1, -1)
        ]
        self.ids = prefixes
        climbed = sum((ids[:, None] != ids).astype(int) for ids in prefixes)
        self.distance = climbed if distance is None else distance
        self.weights = np.where(self.distance > 0, float(rho) ** (1.0 - self.distance), 0.0)
        self.degrees = self.weights.sum(axis=1)
        self.laplacian = np.eye(len(self.words)) - self.weights / np.sqrt(
            np.outer(self.degrees, self.degrees)
        )
        self.eigenvalues = np.linalg.eigvalsh(self.laplacian)
        self.scale_times = -np.log([0.85, 0.25, 0.002]) / self.eigenvalues[-1]

    def kernel(self, tau):
        return expm(-tau * self.laplacian)

    def heat(self, word, tau):
        return self.kernel(tau)[self.words.index(word)]

    def cosines(self, tau):
        unit = self.kernel(tau)
        unit /= np.linalg.norm(unit, axis=1, keepdims=True)
        return unit @ unit.T

    def residual(self, word, tau, pause, r=3, p90=12):
        return self.heat(word, tau * stretch(pause, r, p90)) - self.heat(word, tau)

    def parts(self, vector):
        """The vector's part in each level's subspace, finest first, and last its constant part."""
        kept = []
        for ids in self.ids:
            basis = np.linalg.qr(np.sqrt(self.degrees)[:, None] * (ids[:, None] == np.unique(ids)))[0]
            kept.append(basis @ (basis.T @ vector))
        return -np.diff(kept, axis=0, append=0)

    def through_modes(self, vector, eigenvalues):
        """The part of a vector that lies along the modes with some eigenvalues."""
        values, modes = np.linalg.eigh(self.laplacian)
        own = modes[:, np.isclose(values[:, None], eigenvalues, rtol=0, atol=1e-9).any(axis=1)]
        return own @ (own.T @ vector)

    def energy(self, vector):
        """‖x‖² in each level's subspace, finest first."""
        return np.sum(self.parts(vector)[:-1] ** 2, axis=1)


def with_second_category(tree, word, mate):
    """The tree's distances once ``word`` is also in the category of ``mate``."""
    dense = Dense(tree, 1)
    at, distance = dense.words.index(word), dense.distance.astype(float)
    nearest = np.minimum(distance[at], distance[dense.words.index(mate)].clip(min=1))
    distance[at] = distance[:, at] = nearest
    return distance


def from_similarities(similarities):
    pairs = similarities[np.triu_indices(len(similarities), 1)]
    distance = 1 + 2 * (pairs.max() - similarities) / np.ptp(pairs)
    return distance * (1 - np.eye(len(similarities)))


def stretch(pause, r=3, p90=12, phi="log"):
    curve = {"log": lambda x: np.log(1 + x), "sqrt": np.sqrt, "linear": float}[phi]
    return 1.0 if np.isnan(pause) else 1 + (r - 1) * curve(min(pause, 20)) / curve(min(p90, 20))


def layer_norm(vector):
    return (vector - vector.mean()) / np.sqrt(vector.var() + 1e-5)


def random_tree(rng, depth, widest=3):
    """An uneven tree with singletons and only children, and at least two words."""
    names = iter(range(10**6))

    def grow(left):
        if left == 1:
            return [f"w{next(names)}" for _ in range(rng.integers(1, widest + 2))]
        return {f"g{k}": grow(left - 1) for k in range(rng.integers(1, widest + 1))}

    while len(leaves(tree := grow(depth))) < 2:
        pass
    return tree


def sparse_tree(rng, depth, count):
    """Few words on many levels: each branches off an earlier one at a random height, so many are alone."""
    paths, tree = [["g"] * (depth - 1)], {}
    for k in range(1, count):
        shared = paths[rng.integers(k)][: rng.integers(depth + 2)]
        paths.append(shared + [f"g{k}"] * (depth - 1 - len(shared)))
    for k, (*above, category) in enumerate(paths):
        branch = tree
        for name in above:
            branch = branch.setdefault(name, {})
        branch.setdefault(category, []).append(f"w{k}")
    return tree


def even_tree(categories, size):
    return {f"c{g}": [f"w{g}-{k}" for k in range(size)] for g in range(categories)}
