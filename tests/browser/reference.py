"""What figures 1 to 13, 25 and 26 must show, worked out with dense matrices."""

import numpy as np
from numpy.testing import assert_allclose

from tests.oracle import Dense, layer_norm, stretch

RECALL = ["desk", "lamp", "mirror", "aunt", "niece", "onion", "cucumber", "India"]
PAUSES = [2.5, 1.2, 7.0, 1.5, 12.0, 2.0, 8.5, np.nan]


def close(actual, expected):
    assert_allclose(np.asarray(actual, float), expected, rtol=1e-9, atol=1e-10)


def check_figures(page, tree, rho, tau, word, r=3, p90=12, position=1, scale=1, pauses=PAUSES):
    """Scroll to each figure of a balanced three-level list, and compare its numbers."""
    dense = Dense(tree, rho)
    n, at, times = len(dense.words), dense.words.index(word), dense.scale_times
    tau = times[("micro", "meso", "macro").index(tau)] if isinstance(tau, str) else tau
    bands = dense.eigenvalues[[-1, 2, 1]]  # words, categories, domains
    current, pause = RECALL[position - 1], pauses[position - 1]

    graph = page.figure("graph")
    close(graph["edges"]["weight"], dense.weights[np.triu_indices(n, 1)])
    close(graph["own"]["weight"], np.delete(dense.weights[at], at))
    close(page.figure("weights")["cells"]["weight"], dense.weights.ravel())

    heat, expected = page.figure("heat"), dense.heat(word, tau)
    close(heat["bars"]["heat"], expected)
    close(heat["nodes"]["heat"], expected)
    close(heat["gauge"]["entropy"], -sum(p * np.log2(p) for p in expected / expected.sum() if p > 0))
    cosines = page.figure("cosines")
    close(cosines["cells"]["cosine"], dense.cosines(tau).ravel())
    close(cosines["row"]["y"], [at])

    kernel = np.array([dense.heat(w, tau) for w in dense.words])
    for axis in "xy":
        close(page.figure("convergence")["words"][axis], kernel @ graph["nodes"][axis] / kernel.sum(axis=1))
    plane = page.figure("plane")
    close([plane["dot"]["rho"], plane["dot"]["tau"]], [[rho], [tau]])

    spectrum = page.figure("spectrum")
    close(np.sort(spectrum["dots"]["eigenvalue"]), dense.eigenvalues)
    for mode, value in zip(spectrum["modes"]["entry"].reshape(3, n), bands, strict=True):
        close([*(dense.laplacian @ mode), mode @ mode], [*(value * mode), 1])

    low_pass = page.figure("low-pass")
    close(low_pass["response"]["gain"], np.exp(-tau * low_pass["response"]["lambda"]))
    close(low_pass["bands"]["share"], np.exp(-tau * bands))
    curves = page.figure("cosine-curves")
    close(curves["scales"]["tau"], times)
    for d in (1, 2, 3):
        curve = curves[f"curve:{d}"]
        close(curve["cosine"][::9], [dense.cosines(t)[dense.distance == d].mean() for t in curve["tau"][::9]])
        close(curves["points"]["cosine"][d - 1], dense.cosines(tau)[dense.distance == d].mean())

    regions = page.figure("regions")
    close(regions["regions"]["end"][:-1], 1 / bands if rho > 1 else 1 / bands[:1])
    close(
        [regions["ranges"][key] for key in ("start", "end", "cap")],
        np.outer([1, r, stretch(20, r, p90)], times),
    )

    recall, changes = page.figure("pause"), [dense.residual(current, t, pause, r, p90) for t in times]
    close(recall["steps"]["pause"], pauses)
    close(recall["bars"]["z"], dense.heat(current, times[scale]))
    close(recall["bars"]["z_mod"], dense.heat(current, times[scale] * stretch(pause, r, p90)))
    close(recall["bars"]["dz"], changes[scale])

    sizes, band_pass = page.figure("residual-size"), page.figure("band-pass")
    close(sizes["points"]["norm"], np.linalg.norm(changes, axis=1))
    close(band_pass["peaks"]["lambda"], 1 / times)
    for s, t in enumerate(times):
        curve, estimate, response = sizes[f"size:{s}"], sizes[f"estimate:{s}"], band_pass[f"response:{s}"]
        close(
            curve["norm"][::7],
            [np.linalg.norm(dense.residual(current, t, p, r, p90)) for p in curve["pause"][::7]],
        )
        slope = t * np.linalg.norm(dense.laplacian @ dense.heat(current, t))
        close(estimate["norm"], [slope * (stretch(p, r, p90) - 1) for p in estimate["pause"]])
        close(response["response"], response["lambda"] * np.exp(-t * response["lambda"]))

    shares = [dense.energy(change) / (change @ change or np.inf) for change in changes]
    assert_allclose(page.figure("energy")["shares"]["share"], np.ravel(shares), atol=1e-8)

    pipeline, blocks = page.figure("fusion"), []
    for s, t in enumerate(times):
        pairs = [
            (dense.heat(w, t), dense.residual(w, t, p, r, p90)) for w, p in zip(RECALL, pauses, strict=True)
        ]
        blocks.append(np.ravel([(layer_norm(z + dz), layer_norm(dz)) for z, dz in pairs]))
        close(pipeline[f"block:{s}"]["entry"], blocks[-1])
    close(pipeline["fused"]["entry"], blocks[0] + 0.5 * (blocks[1] + blocks[2]))


FITS = """() => [...document.querySelectorAll('html, main, .bar, figure, .plot')]
  .filter((element) => !element.matches('.folded .bar')).every((element) => {
  const box = element.getBoundingClientRect();
  return box.right <= innerWidth + 1 && box.bottom <= innerHeight + 1 && box.height > 20;
})"""
MOVING = {"reduced_motion": "no-preference"}  # a reader's options, for a test of what plays or eases
