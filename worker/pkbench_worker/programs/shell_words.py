"""Finds what only a shell would understand in a list of arguments. The program would get it, and may ignore it."""

import re
from collections.abc import Sequence

_FILE = r"[\w./{}-]*"
_ADVICE = {
    rf"0?<<?<? ?{_FILE}": "give the program its standard input with the field stdin",
    rf"[12&]?>>?&? ?{_FILE}": "leave it out, since the program's output is read anyway",
    r"\|\|?|&&": "put the steps in a script, or give an earlier one as setup",
    r"\$\{?[A-Z_]{2,}\}?": "use a placeholder, such as {threads}",
}
_SHELL_CALL = re.compile(r"(^|[ /])(ba|da|z)?sh( -\S+)* -\w*c ")


def shell_word(command: Sequence[str]) -> tuple[int, str] | None:
    """The place of the first such word, and what to write instead."""
    if _SHELL_CALL.search(" ".join(command)):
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
