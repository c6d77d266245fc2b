"""Finds what only a shell would understand in a list of arguments. The program gets it, and may or may not want it."""

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path

USE_A_SHELL = "write [sh, -c, 'the whole line']"
_USE_STDIN = "give the program its standard input with the field stdin"
_FILE = r"[\w./{}-]*"
_ADVICE = {
    rf"0?<<?<? ?{_FILE}": _USE_STDIN,
    rf"[12&]?>>?&? ?{_FILE}": "leave it out, since the program's output is read anyway",
    r"\|\|?|&&": "put the steps in a script, or give an earlier one as setup",
    r"\$\{?[A-Z_]{2,}\}?": "use a placeholder, such as {threads}",
}
_SHELL_CALL = re.compile(r"(^|[ /])((ba|da|z)?sh( -\S+)* -\w*c|ssh) ")


def shell_word(command: Sequence[str]) -> tuple[int, str] | None:
    """The index of the first word that only a shell would understand, and what to write instead."""
    if _calls_a_shell(command):
        return None
    for place, word in enumerate(command):
        # As in cut -d "|" and grep -c ">".
        if place and command[place - 1].startswith("-") and word.startswith(("|", ">")):
            continue
        # A whole line may stand in the place of the program.
        pieces = [word] if place else word.split()
        for form, advice in _ADVICE.items():
            if any(re.fullmatch(form, piece) for piece in pieces):
                return place, advice
    return None


def unread_input(command: Sequence[str], folder: Path) -> str | None:
    """The complaint, if `<` stands before the name of a file that is there. Such a run would be timed without input."""
    if _calls_a_shell(command):
        return None
    for word, following in zip(command, [*command[1:], ""], strict=True):
        # An argument may be too long for a file's name.
        with contextlib.suppress(OSError):
            if (found := re.fullmatch("0?< ?(.*)", word)) and (folder / (found[1] or following)).is_file():
                return no_shell_message(word, _USE_STDIN)
    return None


def no_shell_message(word: str, advice: str) -> str:
    return f"there is no shell, so {word!r} is mere text; {advice}"


def _calls_a_shell(command: Sequence[str]) -> bool:
    return bool(_SHELL_CALL.search(" ".join(command)))
