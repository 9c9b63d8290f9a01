import csv
import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from trajlift_app import Figure, State
from trajlift_app.commands import main

import trajlift_core as tl
from tests.browser.reference import FITS, PAUSES, check_figures, close
from tests.oracle import Dense
from tests.same_numbers import assert_same_numbers

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()
SOLUTIONS = [
    ("stays", {"rho": 56}),
    ("falls", {"tau": 2}),
    ("stays", {"rho": 100, "tau": 2.5}),
    ("falls", {"rho": 56}),
    ("falls", {"rho": 18}),
    ("rises", {"latency": 20, "r": 5}),
    ("falls", {"r": 1.2}),
    ("rises", {"latency": 20, "rho": 3.2}),
    ("rises", {"rho": 56, "steps_taken": 4}),
    ("rises", {"rho": 100, "tau": 3}),
]


@pytest.mark.newest
def test_the_menu_gives_links_numbers_and_pictures(visit, server, tmp_path):
    page = visit("rho=20&tau=2", permissions=["clipboard-read", "clipboard-write"])
    link = f"{server.url}?rho=20&tau=2&word=desk&figure=4"
    for item, expected in (("link", link), ("iframe", f'<iframe src="{link.replace("&", "&amp;")}"')):
        page.look_at("cosines").click("#figure-4 summary").click(f"#figure-4 [data-menu={item}]")
        assert page.page.evaluate("navigator.clipboard.readText()").startswith(expected)
    rows = list(csv.DictReader(io.StringIO(page.from_menu("cosines", "csv").decode("utf-8-sig"))))
    assert rows[1]["label"] == "grandmother – aunt"
    close([row["cosine"] for row in rows], Dense(TREE, 20).cosines(2).ravel())
    picture = Image.open(io.BytesIO(page.from_menu("cosines", "png")))
    assert picture.width > 900 and len(picture.getcolors(10**6)) > 50

    if not shutil.which("rsvg-convert"):
        pytest.skip("rsvg-convert is absent: install librsvg to check SVG files outside a browser")
    for number, labels in (
        (4, {"grandmother", "0.75"}),
        (7, {"mean cosine", "— same domain"}),
        (9, {"1 desk", "mod"}),
    ):
        svg = page.from_menu(number, "svg")
        assert labels <= {node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")}
        assert b"<image" not in svg and b"foreignObject" not in svg
        drawn = subprocess.run(["rsvg-convert"], input=svg, capture_output=True, check=True).stdout
        theirs, ours = (
            Image.open(io.BytesIO(png)).convert("L").resize((60, 40))
            for png in (drawn, page.from_menu(number, "png"))
        )
        assert np.corrcoef(np.ravel(theirs), np.ravel(ours))[0, 1] > 0.9


def read_csv(data):
    return pd.read_csv(io.BytesIO(data))


def test_a_figures_csv_holds_all_that_it_shows_in_the_page_and_from_python(visit, tmp_path):
    page, state, tables = visit("rho=20&pin=rho%3D5"), State(rho=20, pin="rho=5"), {}
    for number in (9, 11, 16, 17):
        Figure(number, state).save(path := tmp_path / "numbers.csv")
        tables[number], saved = read_csv(page.from_menu(number, "csv")), read_csv(path.read_bytes())
        order = lambda table: table.sort_values("series", kind="stable").sort_index(axis=1)  # noqa: E731
        pd.testing.assert_frame_equal(
            *(order(one).reset_index(drop=True) for one in (tables[number], saved)), check_dtype=False
        )
    for series, rho in (("response:1", 20), ("ghost response:1", 5)):
        rows, tau = tables[11][tables[11]["series"] == series], Dense(TREE, rho).scale_times[1]
        assert len(rows) > 50
        close(rows["relative"], rows["lambda"] * tau * np.exp(1 - rows["lambda"] * tau))
    assert tables[16].query("series == 'table'")["level"].tolist() == ["words", "categories", "domains"]
    assert [{*table.get("source", [None])} for table in tables.values()] == [
        {"invented"},
        {None},
        {None},
        {"invented"},
    ]
    printed = lambda number: " ".join(ElementTree.fromstring(page.from_menu(number, "svg")).itertext())  # noqa: E731
    assert "Invented cohort" in printed(17)
    page.reach("#bar-rho")
    page.type("bar-rho", 7.5).type("fig-pause-latency", 4)
    assert re.search("Invented example.*ρ = 7.5 · r = 3 .*“desk” · pause = 4 s.*pinned at ρ = 5", printed(9))


def test_an_offline_file_shows_the_servers_numbers(visit, reader, tmp_path):
    query = "rho=12.5&tau=0.7&word=aunt&r=4&p90=9&pauses=2:3.3"
    server, file = visit(query), tmp_path / "talk.html"
    file.write_bytes(server.download("#export"))
    assert file.stat().st_size < 15e6
    offline = reader(offline=True).open(file.as_uri())
    assert "Fixed: δ₉₀" in offline.text(".notice") and offline.page.is_disabled("#fig-regions-p90")
    stops = {
        key: offline.page.get_attribute(f"#{key}", "data-stops").split()
        for key in ("bar-rho", "bar-tau", "fig-pause-latency")
    }
    assert [len(values) >= least for values, least in zip(stops.values(), (9, 60, 20), strict=True)] == [
        True
    ] * 3

    def same_numbers(numbers):
        for number in numbers:
            assert_same_numbers(offline.figure(number), server.figure(number))
            assert offline.caption(number) == server.caption(number)

    same_numbers([*range(1, 15), 16, *range(28, 32)])
    rho, pause = offline.slide("bar-rho", 30), offline.slide("fig-pause-latency", 16)
    server.type("bar-rho", rho).type("fig-pause-latency", pause)
    for page in (offline, server):
        page.click("#pin").click("#bar-tau-macro").choose("bar-word", "Laos").choose(
            "fig-pause-position", "8"
        )
        page.type("fig-pause-latency", 5).click("#fig-pause-scale-micro").click(
            ".phrase[data-set='first_order=1']"
        )
        page.click("#fig-heat-steps-small_graph-four").click("#fig-heat-steps-steps_taken").click(
            "#fig-stretch-phi-sqrt"
        )
    same_numbers(range(28, 32))
    for symbol in ("heat", "gamma"):
        for page in (offline, server):
            page.page.locator(f"[data-symbol={symbol}][tabindex]").first.focus()
        assert offline.settle().text("#symbol-value") == server.settle().text("#symbol-value") != ""
    for page in (offline, server):
        page.click("#fig-stretch-phi-log")
    same_numbers(range(1, 14))
    tau = offline.slide("bar-tau", 20)
    check_figures(offline, TREE, rho, tau, "Laos", 4, 9, 8, 0, [pause, 3.3, *PAUSES[2:7], 5])
    assert [url for url in offline.requests if not url.startswith("data:")] == [file.as_uri()]

    ghost = offline.figure("residual-size")["ghost size:0"]
    assert "pin=" in offline.query() and len(ghost["norm"])
    offline.page.reload()
    assert_same_numbers(offline.settle().figure("residual-size")["ghost size:0"], ghost)
    follows_the_lesson(offline, server)
    shows_figures_alone(offline, file.as_uri())


def follows_the_lesson(offline, server):
    server.page.close()
    offline.click("#pin").click("#start-tour").click("#step-next")
    assert offline.query() == "step=2" and offline.page.input_value("#bar-rho-box") == "1"
    offline.open(f"{offline.page.url.split('?')[0]}?step=9")
    assert [offline.page.input_value(f"#bar-{key}-box") for key in ("rho", "latency")] == ["10", "15"]
    offline.click("#close-talk")
    for number, (guess, settings) in enumerate(SOLUTIONS, 1):
        box = f"#exercise-{number}"
        offline.click(f"{box} summary").click(f"{box} [data-set^=reset]").page.check(f"{box} [value={guess}]")
        assert offline.click(f"{box} p > button:last-child").text(f"{box}-goal").startswith("× Not yet"), (
            number
        )
        for key, value in settings.items():
            if key == "steps_taken":
                for _ in range(value):
                    offline.click(f"#exercise{number}-{key}")
            else:
                offline.slide(f"exercise{number}-{key}", value)
        offline.click(f"{box} p > button:last-child")
        assert "Done" in offline.text(f"{box} summary"), number


def shows_figures_alone(offline, url):
    offline.open(f"{url}?figure=7,4,22&rho=30&tau=macro")
    assert offline.page.evaluate(FITS) and "does not hold figure 22" in offline.text("#notes")
    assert offline.page.locator("figure").evaluate_all("all => all.map((one) => one.dataset.figure)") == [
        "7",
        "4",
    ]
    assert offline.page.locator("input[type=range]").count() == 2
    offline.slide("bar-rho", 2)
    dense = Dense(TREE, 30)
    close(
        offline.click("#reset").figure("cosines")["cells"]["cosine"],
        dense.cosines(dense.scale_times[2]).ravel(),
    )
    assert offline.open(f"{url}?figure=cosines&controls=0").page.is_hidden(".bar")
    pauses = offline.open(f"{url}?figure=pause,replay&latency=15&position=3").figure("pause")["steps"][
        "pause"
    ]
    close(pauses[:3], [2.5, 3.3, 15])
    assert "The replay keeps the pauses" in offline.text(".small-print")


def test_the_export_command(reader, tmp_path, capsys):
    file = tmp_path / "four.html"
    assert (
        main(
            ["export", "--figure", "4", "--state", "http://localhost:5006/app?rho=7&lang=zh", "-o", str(file)]
        )
        == 0
    )
    assert file.stat().st_size < 5e6
    page = reader(960, 600, offline=True).open(file.as_uri())
    tau = page.slide("bar-tau", 3)
    close(page.figure("cosines")["cells"]["cosine"], Dense(TREE, 7).cosines(tau).ravel())
    assert page.page.evaluate(FITS) and page.from_menu("cosines", "png").startswith(b"\x89PNG")
    for bad, cause in ((["--state", "rho=0"], "rho=0"), (["--figure", "21"], "Figure 21 cannot")):
        assert main(["export", *bad, "-o", str(file)]) == 2
        assert cause in capsys.readouterr().err
    assert re.search('lang="zh', file.read_text(encoding="utf-8"))


def test_a_page_and_an_offline_file_run_no_script_that_they_were_not_made_with(visit, reader, tmp_path):
    inject = """() => new Promise((done) => {
      document.addEventListener("securitypolicyviolation", () => done(window.hasRun ?? false));
      document.body.append(Object.assign(document.createElement("script"), {textContent: "hasRun = true"}));
      if (window.hasRun) done(true);
    })"""
    server = visit("figure=4")
    (file := tmp_path / "slide.html").write_bytes(
        server.look_at("cosines").click("#figure-4 .menu summary").download("#figure-4 [data-action^=export]")
    )
    for page in (server, reader(offline=True).open(file.as_uri())):
        assert page.figure("cosines")["cells"]["cosine"].size == 256 and page.problems == []
        assert page.page.evaluate(inject) is False
        page.settle().problems.clear()
