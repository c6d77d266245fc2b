"""Any text as text that pdflatex sets, whatever it holds, and templates that escape every value they are given."""

import unicodedata
from pathlib import Path
from typing import Any

import jinja2

_ESCAPES = {
    **{character: "\\" + character for character in "&%$#_{}"},
    # In braces, so that they end no optional argument and form no ligature.
    **{character: "{" + character + "}" for character in "[]*!?"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\UseTextSymbol{T1}{\textquotedbl}",
    "`": r"\textasciigrave{}",
    "\u03bc": "\u00b5",
}
# Beyond ASCII, what LaTeX's T1 encoding has without further packages: most of Latin-1 and Latin Extended-A.
_LATIN = {chr(code) for code in range(0xA1, 0x17F)} - set("\u00adĦħĸĿŀŉŦŧ") | set("\u2013—\u2018\u2019“”„…€")

# An error in a document of LaTeX's default encoding.
_ONLY_IN_T1 = set("«»ÐðÞþĐđĄąĘęĮįŲųŊŋ„")
# TeX reads lines of at most 200,000 bytes.
_LONGEST_TEXT = 4000


class Source(str):
    """LaTeX that we have written, and that is not escaped again."""


def escape(value: object) -> str:
    if isinstance(value, Source):
        return value
    text = unicodedata.normalize("NFC", str(value))
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
    return "".join(map(_escape_character, text)).replace("--", "-{}-").replace("--", "-{}-").replace(",,", ",{},")


def _escape_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character in _ONLY_IN_T1:
        return rf"{{\fontencoding{{T1}}\selectfont {character}}}"
    if character.isspace() or unicodedata.category(character) == "Cc":
        return " "
    return character if character.isascii() or character in _LATIN else f"{{[}}U+{ord(character):04X}{{]}}"


class Templates:
    """The Jinja templates of one folder. Their delimiters are <% %> and << >>, since LaTeX uses braces."""

    def __init__(self, folder: Path, **filters: Any) -> None:
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(folder),
            block_start_string="<%",
            block_end_string="%>",
            variable_start_string="<<",
            variable_end_string=">>",
            comment_start_string="<#",
            comment_end_string="#>",
            trim_blocks=True,
            undefined=jinja2.StrictUndefined,
            finalize=escape,
        )
        self._environment.filters |= filters

    def render(self, template: str, **values: Any) -> Source:
        return Source(self._environment.get_template(f"{template}.tex.j2").render(values) + "\n")
