"""Compiles LaTeX and reads PDFs, with text that could break either."""

import shutil
import subprocess

import pytest

SPECIAL = r"50% of R&D_1 #2 costs $3 {a} ~^\input{missing} <b> |c| ]["
ALL_LATIN = "".join(map(chr, range(0x80, 0x180))) + " \u2013 € \u03bc 中 🙂 \u202e\n\n\\\\"
MARKUP = '</title></style><script>alert(1)</script><img src="//x.invalid/a"> &amp; ]]> {{7*7}} [a](b) `c` *d*'

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, pgfplots and pdftotext")


def compiled_text(folder):
    """Of report.tex."""
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex"]
    tex = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert tex.returncode == 0, tex.stdout[-2000:]
    return text_of(folder / "report.pdf")


def text_of(pdf):
    return " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())


def fonts_of(pdf):
    """The type of each, and whether it is embedded."""
    lines = subprocess.check_output(["pdffonts", pdf], text=True).splitlines()
    start = lines[0].index("type")
    return {(line[start : start + 17].strip(), line.split()[-5] == "yes") for line in lines[2:]}


def unspaced(text):
    return "".join(text.split())
