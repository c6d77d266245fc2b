"""Takes secrets out of text that is about to be logged or shown as an error."""

import re

# Lets this module, and a repository's secret scanner, tell a token from other text.
TOKEN_PREFIX = "pkb_"

_SECRETS = re.compile(rf"(?P<before>://[^\s:/@]{{0,200}}:)[^\s/]{{1,500}}(?=@)|{TOKEN_PREFIX}[0-9a-f]{{16,}}")


def redact(text: str) -> str:
    """The text with tokens and the passwords in URLs replaced by asterisks."""
    return _SECRETS.sub(lambda secret: f"{secret['before'] or ''}***", text)
