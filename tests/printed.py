"""Reads a PDF back with programs that had no part in making it."""

import itertools
import math
import re
import shutil
import subprocess
from html import unescape
from typing import NamedTuple

import pytest
from pypdf import PdfReader

MM_PER_POINT = 25.4 / 72
WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str


def poppler(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is absent: install poppler to check PDF files")
    return subprocess.check_output([program, *map(str, arguments)], encoding="utf-8", errors="replace")


class Printed:
    """A PDF of one page. Lengths are in points, from the top left corner."""

    def __init__(self, path):
        self.path = path
        reader = PdfReader(path)
        (self.page,) = reader.pages
        self.metadata = reader.metadata
        self.width, self.height = float(self.page.mediabox.width), float(self.page.mediabox.height)
        found = WORD.findall(poppler("pdftotext", "-bbox", path, "-"))
        self.words = [Word(*map(float, box), unescape(text)) for *box, text in found]
        self.text = " ".join(poppler("pdftotext", "-raw", path, "-").split())

    @property
    def millimetres(self):
        return MM_PER_POINT * self.width, MM_PER_POINT * self.height

    def type_sizes(self):
        """The printed sizes of all its text, from the smallest up."""
        sizes = set()

        def note(text, page_matrix, text_matrix, font, size):
            if text.strip():
                sizes.add(round(size * math.hypot(*page_matrix[:2]) * math.hypot(*text_matrix[:2]), 1))

        self.page.extract_text(visitor_text=note)
        return sorted(sizes)

    def word(self, text):
        return next(word for word in self.words if word.text == text)

    def cut_words(self):
        return [
            word.text
            for word in self.words
            if min(word.left, word.top, self.width - word.right, self.height - word.bottom) < 0
        ]

    def overlapping_words(self):
        """A word's box has room for the font's tallest accents, so the boxes may overlap by that much."""
        slack = 0.2 * self.type_sizes()[0]
        return [
            (a.text, b.text)
            for a, b in itertools.combinations(self.words, 2)
            if min(a.right, b.right) - max(a.left, b.left) > slack
            and min(a.bottom, b.bottom) - max(a.top, b.top) > slack
        ]

    def bitmaps(self):
        return poppler("pdfimages", "-list", self.path).splitlines()[2:]

    def has_type_3_fonts(self):
        return "Type 3" in poppler("pdffonts", self.path)
