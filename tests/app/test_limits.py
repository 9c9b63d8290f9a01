"""Input that would take much memory or time is refused before it does."""

import json
import subprocess
import sys
import tracemalloc

import pytest
from trajlift_app.export import films
from trajlift_app.export.content import Metadata
from trajlift_app.uploads.limits import APP_LIMITS

import trajlift_core as tl
from tests.client import Client
from trajlift_core.files.graphs.reading import inspect_graph

# It prints the most memory that any run of ffmpeg took.
MAKE_A_GIF = """
import io, resource, sys
from PIL import Image
from trajlift_app.export import films
from trajlift_app.export.content import Metadata

Image.new("RGB", (960, 540), "orange").save(picture := io.BytesIO(), "PNG")
films._encode([picture.getvalue()] * int(sys.argv[1]), "gif", Metadata("", "", ""))
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def test_a_wide_header_over_short_rows_is_counted_before_it_is_filled():
    names = [*tl.hkllt().words, *(f"w{k}" for k in range(16_000))]
    text = "," + ",".join(names) + "\n" + "".join(f"{name},1,2,3\n" for name in names[:8000])
    tracemalloc.start()
    try:
        with pytest.raises(tl.InputError, match="over the limit of 20,000,000 cells"):
            inspect_graph(("wide.csv", text.encode()), tl.hkllt(), limits=APP_LIMITS)
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("count", "cause"), [(2001, "at most 2,000 words"), (5001, "limit of 5,000 words")])
def test_the_size_of_a_saved_graph_is_checked_before_it_is_unpacked(count, cause):
    saved = json.loads(tl.Settings(tl.hkllt()).to_bytes())
    saved["hierarchy"] = [f"w{k}" for k in range(count)]
    saved["graph"] = {"source": "similarities", "distances": "this would be refused as damaged"}
    with pytest.raises(tl.InputError, match=cause):
        tl.Settings.load(json.dumps(saved).encode(), limits=APP_LIMITS)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no getrusage")
def test_the_memory_for_a_gif_does_not_grow_with_its_length():
    short, long = (int(subprocess.check_output([sys.executable, "-c", MAKE_A_GIF, n])) for n in ("30", "300"))
    assert long < 1.3 * short


def test_a_film_that_ffmpeg_cannot_make_gives_its_reason():
    with pytest.raises(tl.InputError, match=r"ffmpeg could not write the film: .+"):
        films._encode([b"no picture"], "gif", Metadata("", "", ""))


@pytest.mark.parametrize(
    "request_",
    [
        {"want": [4] * 3000},
        {"mount": [4] * 3000},
        {"set": [["rho", "20"]] * 3000},
        {
            "ahead": {
                "key": "rho",
                "values": ["3"],
                "figures": [4] * 3000,
                "milliseconds": 9,
                "optional": False,
            }
        },
    ],
    ids=["want", "mount", "set", "ahead"],
)
def test_a_request_with_a_long_list_is_refused_and_changes_nothing(request_):
    client = Client("figure=4,4,4")
    assert client.visitor.answer(request_)["failed"] and (client.state.rho, client.state.figure) == (10, (4,))
    assert client.ask(want=[4]).reply["frames"]["4"]
