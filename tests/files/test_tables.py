"""Files as people save them, and files that are too large. All data here is invented."""

import csv
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from trajlift_app.uploads.limits import APP_LIMITS

import trajlift_core as tl
from trajlift_core.files.tables.parsing import read_table

H = tl.Hierarchy({"odd": ["NA", "null", "123"], "food": ["café", "mustard greens", "fig, dried"]})
ROWS = [
    ["subject", "word", "onset"],
    ["007", "NA", "1.5"],
    ["007", "café", "2.75"],
    ["007", "123", "4"],
    ["8", "null", "0.5"],
    ["8", "fig, dried", "1.125"],
    ["8", "mustard greens", "3.125"],
]
EXPECTED = [
    (("007",), ("NA", "café", "123"), [1.25, 1.25]),
    (("8",), ("null", "fig, dried", "mustard greens"), [0.625, 2.0]),
]


def text(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


CLEAN, LINES = text(), text().splitlines(keepends=True)
SAVED = {
    "clean": CLEAN,
    "tabs": text(delimiter="\t"),
    "bars": text(delimiter="|"),
    "decimal commas": text(delimiter=";").replace(".", ","),
    "quoted decimal commas": text(quoting=csv.QUOTE_ALL).replace(".", ","),
    "stated separator": "sep=;\n" + text(delimiter=";"),
    "spaces": text(delimiter=" "),
    "crlf": text(lineterminator="\r\n"),
    "cr": text(lineterminator="\r"),
    "doubled cr": text(lineterminator="\r\r\n"),
    "comments": '# made in "March, 2020\n' + "".join(LINES[:3]) + "# a, b\n" + "".join(LINES[3:]),
    "commented header": "# " + CLEAN,
    "titles": "Pilot study,,\nExported,Monday,noon\n\n" + CLEAN,
    "title with another mark": "Word, list and onset\n" + text(delimiter=";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": text([["", *row, "", ""] for row in ROWS]),
    "unnamed notes": text([[*ROWS[0], ""], *([*row, "ok"] for row in ROWS[1:])]),
    "stray spaces": text([[f" {cell}\xa0" for cell in row] for row in ROWS]),
    "upper case": CLEAN.upper(),
    "joined files": "".join([*LINES[:4], LINES[0], *LINES[4:]]),
    "units and total": "".join([LINES[0], ",,(s)\n", *LINES[1:], "Total,,13\n"]),
    "footnote": CLEAN + "\nTimes are from the tone.\n",
    "row names": text([ROWS[0], *([at, *row] for at, row in enumerate(ROWS[1:], 1))], delimiter="\t"),
    "stray nul": CLEAN.replace("null", "null\0"),
    "workbook": workbook(
        About=[["Read me"]], Data=[["Pilot"], [], ROWS[0], *([a, b, float(t)] for a, b, t in ROWS[1:])]
    ),
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_reads_as_the_clean_file(form):
    data = SAVED[form] if isinstance(SAVED[form], bytes) else SAVED[form].encode()
    recalls = tl.read_recalls(("r.txt", data), H, id="subject", onset="onset")
    assert [(one.id, one.words, one.pauses[:-1].tolist()) for one in recalls] == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "苹果 香蕉 老虎 狮子"),
        ("gbk", "猫 狗"),
        ("big5", "蘋果 香蕉 老虎 獅子"),
        ("cp1252", "Käse Größe"),
    ],
)
def test_short_lists_in_legacy_encodings(encoding, words):
    data = ("word,category\n" + "".join(f"{word},a\n" for word in words.split())).encode(encoding)
    reading = tl.inspect_hierarchy(("h.csv", data))
    assert reading.hierarchy.words == tuple(words.split())
    assert any("is not UTF-8" in note for note in reading.notes)


def test_a_stated_encoding_wins():
    assert tl.read_hierarchy(("h.csv", "кот,a\nпёс,a".encode("cp1251")), encoding="cp1251").words == (
        "кот",
        "пёс",
    )


def test_rows_are_numbered_as_in_a_spreadsheet_across_batches():
    rng = np.random.default_rng(0)
    rows = [
        ["id", "note"],
        *([str(at), rng.choice(["a", "b\nc", 'd"e', "f,g"]).item()] for at in range(2, 1500)),
    ]
    table = read_table(("r.csv", text(rows).encode()))
    assert table.column("note").cells() == [row[1] for row in rows[1:]]
    assert table.rows.tolist() == list(range(2, 1500))


@pytest.mark.parametrize("below", [b'A,dog\nA,"fig"\n', b"A,dog\nA,fig\n", b"A,dog\n" * 30_000], ids=len)
def test_a_quote_that_swallows_rows_is_refused_by_its_row(below):
    with pytest.raises(tl.InputError, match=r"Row 3 of r\.csv has a quote that is not closed"):
        read_table(("r.csv", b'id,word\nA,owl\nA,"cat\n' + below))


def test_quotes_that_swallow_nothing_are_read():
    table = read_table(("r.csv", b'id,word\nA,"fig" \nA,5" nail\nA,"owl'))
    assert table.column("word").cells() == ["fig", '5" nail', "owl"]


def test_two_stray_quotes_that_join_rows_get_a_note():
    table = read_table(("r.csv", b'id,word\nA,"cat\nA,dog"\nA,fig\n'))
    assert len(table) == 2 and "Row 2 has a quoted cell that runs over 2 lines" in table.notes[0]


def test_sheets_can_be_chosen():
    file = ("h.xlsx", workbook(One=[["cat", "a"], ["dog", "a"]], Two=[[123, "b"], [4.0, "b"]]))
    assert tl.read_hierarchy(file, sheet="two", word="1").words == ("123", "4")
    with pytest.raises(tl.InputError, match=r"no sheet 'Three'.*'One', 'Two'"):
        tl.read_hierarchy(file, sheet="Three")


def zipped(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", content)
    return stream.getvalue()


def endless_yaml():
    return "a0: &a0 [x, y]\n" + "".join(
        f"a{k}: &a{k} [{', '.join([f'*a{k - 1}'] * 9)}]\n" for k in range(1, 12)
    )


REFUSED = {
    "big.csv": (lambda: b"a" * (15 * 2**20 + 1), "limit of 15 MB"),
    "long.csv": (lambda: b"a\n" * 1_000_002, "limit of 1,000,000 rows"),
    "wide.csv": (lambda: b"a," * 20_000, "16,384 columns"),
    "words.csv": (lambda: "".join(f"w{k},c{k % 9}\n" for k in range(5001)).encode(), "limit of 5,000 words"),
    "groups.csv": (lambda: "".join(f"w{k},c{k // 2}\n" for k in range(2002)).encode(), "1,000 categories"),
    "deep.json": (lambda: b'{"a":' * 12 + b'["x","y"]' + b"}" * 12, "limit of 12 levels"),
    "deeper.json": (lambda: b"[" * 100_000, "nested too deeply"),
    "deep.yaml": (lambda: b"[" * 100_000, "limit of 12 levels|nesting depth"),
    "loop.yaml": (lambda: b"a: &a {b: *a}", "limit of 12 levels"),
    "endless.yaml": (lambda: endless_yaml().encode(), "limit of 5,000 words"),
    "packed.xlsx": (lambda: zipped(b" " * 30_000_000), "unpacks to 29 MB"),
    "other.xlsx": (lambda: zipped(b"text"), "not a readable xlsx"),
    "old.xls": (lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as xlsx or CSV"),
    "noise.csv": (lambda: np.random.default_rng(0).bytes(5000), "text"),
    "empty.csv": (lambda: b"\n,,\n", "is empty"),
    "header.csv": (lambda: b"word,category\n", "no rows below"),
    "bad.json": (lambda: b'{\n"a": [x]}', "not valid JSON, at line 2"),
    "bad.yaml": (lambda: b"a: [x]\nb: @", "not valid YAML, at line 2"),
    "ragged.yaml": (lambda: b"a: [x]\nb:\n  c: [y]", r"'a / x' \(row 1\) and 'b / c / y' \(row 3\)"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_file_and_the_cause(name):
    make, message = REFUSED[name]
    with pytest.raises(tl.InputError, match=message) as caught:
        tl.read_hierarchy((name, make()), limits=APP_LIMITS)
    assert name in str(caught.value)


@pytest.mark.slow
def test_files_at_the_limits_are_read():
    words = "word,category\n" + "".join(f"w{k},c{k % 9}\n" for k in range(5000))
    assert len(tl.read_hierarchy(("h.csv", words.encode()), limits=APP_LIMITS)) == 5000
    for name in ("h.json", "h.yaml"):
        assert tl.read_hierarchy((name, b'{"a": ' * 11 + b'["x","y"]' + b"}" * 11)).depth == 12
    rows = b"id,word,t\n" + b"".join(b"%d,NA,1\n%d,123,3\n" % (k, k) for k in range(500)) * 1000
    assert (
        len(tl.read_recalls(("r.csv", rows), H, id="id", pause_after="t", limits=APP_LIMITS).known_pauses)
        == 10**6
    )


@pytest.mark.parametrize("name", ["f.csv", "f.txt", "f.json", "f.yaml"])
@pytest.mark.slow
def test_damaged_files_are_read_or_refused_with_a_message(name):
    rng = np.random.default_rng(1)
    pieces = [
        *',,,;\t\n\n\n\n"#:[]{}- ',
        "word",
        "id",
        "category",
        "NA",
        "café",
        "123",
        "1.5",
        "onset",
        "\0",
        "'=",
    ]
    outcomes = set()
    for _ in range(400):
        file = (name, "".join(rng.choice(pieces, rng.integers(0, 30))).encode())
        for reader in (
            tl.read_hierarchy,
            lambda file: tl.read_recalls(file, H, onset="1").report.write_csv(io.BytesIO()),
        ):
            try:
                reader(file)
                outcomes.add("read")
            except tl.InputError:
                outcomes.add("refused")
    assert outcomes == {"read", "refused"}
