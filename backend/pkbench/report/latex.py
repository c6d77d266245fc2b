"""Any text as text that pdflatex sets, whatever it holds."""

import unicodedata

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
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "\u03bc": "\u00b5",
}
# Beyond ASCII, what LaTeX's T1 encoding has without further packages: most of Latin-1 and Latin Extended-A.
_LATIN = {chr(code) for code in range(0xA1, 0x17F)} - set("\u00adĦħĸĿŀŉŦŧ") | set("\u2013—\u2018\u2019“”„…€")


class Source(str):
    """LaTeX that we have written, and that is not escaped again."""


def escape(value: object) -> str:
    if isinstance(value, Source):
        return value
    text = unicodedata.normalize("NFC", str(value))
    return "".join(map(_escape_character, text)).replace("--", "-{}-").replace("--", "-{}-").replace(",,", ",{},")


def _escape_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isspace() or unicodedata.category(character) == "Cc":
        return " "
    return character if character.isascii() or character in _LATIN else f"{{[}}U+{ord(character):04X}{{]}}"
