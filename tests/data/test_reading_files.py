"""Workbooks, arrays and archives; limits, progress and damage."""

import bz2
import gzip
import io
import lzma
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from linviz.data.reading import load, read_table
from linviz.errors import Cancelled, InputError, OptionError

ROWS = [["a", "b", "kind"], [1.234, 0.1 + 0.25, "x"], [2.345, 7, "y"], [3.456, -1e-7, "x"], [4.567, 2, "y"]]
X = [row[:2] for row in ROWS[1:]]
TEXT = "".join(",".join(map(str, row)) + "\n" for row in ROWS).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def xlsx(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods(rows, repeats=1):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        stored = "" if kind == "string" else f' office:value="{value}"'
        return f'<table:table-cell office:value-type="{kind}"{stored}><text:p>{value}</text:p></table:table-cell>'

    opening = f'<table:table-row table:number-rows-repeated="{repeats}">'
    body = "".join(f"{opening}{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = f'<office:document-content><table:table table:name="S">{body}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


FILES = {
    "a.csv": TEXT,
    "a.csv.gz": gzip.compress(TEXT, mtime=0),
    "a.csv.bz2": bz2.compress(TEXT),
    "a.csv.xz": lzma.compress(TEXT),
    "a.zip": zipped({"a.csv": TEXT, "__MACOSX/._a.csv": "?"}),
    "a.xlsx": xlsx(Data=ROWS),
    "titled.xlsx": xlsx(Data=[[], [None, "Results"], [], *([None, *row] for row in ROWS)]),
    "workbook.csv": xlsx(Data=ROWS),
    "text.xls": TEXT,
    "a.ods": ods(ROWS),
    "a.npy": npy(np.array([[*row, i % 2] for i, row in enumerate(X)])),
    "named.npy": npy(np.array([tuple(row) for row in ROWS[1:]], [("a", ">f8"), ("b", "f8"), ("kind", "U1")])),
}


@pytest.fixture
def saved(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return saved


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file(saved, name):
    data = load(saved(name, FILES[name]))
    assert (data.X.tolist(), data.codes.tolist(), data.name) == (X, [0, 1, 0, 1], name)


def test_choice_of_sheet(saved):
    path = saved("a.xlsx", xlsx(About=[["Read me"]], Data=ROWS, More=[["p"], [5]]))
    table = read_table(path)
    assert (table.sheets, table.sheet) == (("About", "Data", "More"), "Data")
    assert "“Data”" in load(path).notes[0]
    assert load(path, sheet="more").X.tolist() == load(path, sheet=3).X.tolist() == [[5]]
    with pytest.raises(OptionError, match="About"):
        load(path, sheet="Other")


def test_text_with_commas_does_not_change_a_workbooks_stored_numbers(saved):
    path = saved("a.xlsx", xlsx(Data=[["a", "b"], [1.234, "2,5"], ["3,5", "1,234"]]))
    assert load(path).X.tolist() == [[1.234, 2.5], [3.5, 1.234]]


REFUSED = {
    "rows.csv.gz": (lambda: gzip.compress(b"1,2\n" * 5_100_000, 1), "5,000,000 rows"),
    "columns.csv": (lambda: (b"1," * 100_200 + b"1\n") * 3, "100,000 columns"),
    "cells.csv.gz": (lambda: gzip.compress((b"1," * 999 + b"1\n") * 1_000, 1) * 52, "50,000,000 cells"),
    "line.csv.gz": (lambda: gzip.compress(b"1" * 6_000_000, 1), "line is longer"),
    "line.csv": (lambda: b"1,2\n" + b"1" * 4_000_001 + b"\n3,4\n", "line is longer"),
    "far.xlsx": (lambda: xlsx("BXX1000000", Data=ROWS), "50,000,000 cells"),
    "repeats.ods": (lambda: ods(ROWS, repeats=10**9), "5,000,000 rows"),
    "wide.npy": (lambda: npy(np.zeros((2, 100_001))), "100,000 columns"),
    "cube.npy": (lambda: npy(np.zeros((2, 2, 2))), "3 dimensions"),
    "complex.npy": (lambda: npy(np.ones((2, 2), complex)), "real numbers"),
    "pickle.npy": (lambda: npy(np.array([{}, 1], object)), "Python objects"),
    "two.zip": (lambda: zipped({"a.csv": TEXT, "b.csv": TEXT}), "2 files"),
    "cut.csv.gz": (lambda: gzip.compress(TEXT)[:-12], "cannot be read"),
    "cut.xlsx": (lambda: FILES["a.xlsx"][:900], "damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused_files(saved, name):
    make, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause):
        load(saved(name, make()))


def test_too_many_cells_are_refused_before_they_are_read(saved):
    path, reports = saved("a.csv.gz", gzip.compress(b"1,1,1,1,1,1,1,1,1,1,1\n" * 10_000, 1) * 460), []
    with pytest.raises(InputError, match="50,000,000 cells"):
        load(path, progress=reports.append)
    assert sum(done > 0.1 for done in reports) <= 1  # the lines were counted, and then one block was read


def test_the_column_limit_itself_is_read(saved):
    assert load(saved("a.csv", (b"1.5," * 100_000 + b"\n") * 3)).X.shape == (3, 100_000)


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.xlsx", "a.npy"])
def test_progress_rises_and_can_cancel_at_any_report(saved, name):
    path, reports = saved(name, FILES[name]), []
    load(path, progress=reports.append)
    assert reports == sorted(reports)
    assert reports[-1] == 1
    for last in reports:

        def cancel(fraction, last=last):
            if fraction >= last:
                raise Cancelled

        with pytest.raises(Cancelled):
            load(path, progress=cancel)


SCRAPS = [*",;\t |\n\r\"'#%?.-e01{}\\\0", "NA", "−", "é", "1,234", "1e999", "\n\n", "@data\n", "Total", "\ufeff"]
FUZZED = {
    **FILES,
    "a.arff": b"@relation r\n@attribute a real\n@attribute b real\n@attribute k {x,y}\n@data\n" + TEXT[9:],
    "a.tab": b"a\tb\tk\nc\tc\td\n\t\tclass\n" + TEXT[9:].replace(b",", b"\t"),
    "long.txt": TEXT.replace(b",", b" ") + TEXT[9:].replace(b",", b"  ") * 60,
    "scraps.txt": b"",
}


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 2, 4, 16])):
        start = rng.randrange(len(content) + 1)
        scrap = rng.choice([rng.randbytes(1), b"", *(rng.choice(SCRAPS).encode() for _ in range(6))])
        content[start : start + rng.choice([0, len(scrap), len(scrap), 5])] = scrap
    return bytes(content)


@pytest.mark.parametrize("name", FUZZED)
def test_any_input_gives_data_or_a_one_line_message(saved, name):
    rng = random.Random(name)
    for _ in range(40):
        path = saved(name, damaged(FUZZED[name], rng))
        try:
            data = load(path, labelled=rng.random() < 0.5, header=rng.choice([None, None, True, False]))
        except InputError as error:
            assert len(str(error).splitlines()) == 1
        else:
            assert data.X.size
            assert np.isfinite(data.X).all()
            assert data.codes is None or data.codes.shape == (len(data.X),)
