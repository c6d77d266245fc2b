"""The folder of the plug-ins that a worker's operator added: NAME.so for each."""

import hashlib
import re
from pathlib import Path

from pkbench.errors import BadInputError, NotFoundError, UnavailableError

# Such a name needs no quoting in a URL, a CSV file, LaTeX or a list in a flag, and no spec reads it as a number.
_NAME = re.compile(r"[a-z](?:[a-z0-9.-]{0,38}[a-z0-9])?")
OUR_IMPLEMENTATIONS = ("tuned", "portable", "textbook")
BUNDLED = ("openssl", "libsecp256k1", "libsodium", "crypto-mb")
# Specs give these a meaning of their own.
_KEYWORDS = ("all", "own", "fastest", "true", "false", "yes", "no", "on", "off", "null")
_RESERVED = {*OUR_IMPLEMENTATIONS, *BUNDLED, *_KEYWORDS}


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise BadInputError(
            f"{name!r} cannot name a plug-in: use up to 40 lower-case letters, digits, dots and hyphens, "
            "from a letter to a letter or digit"
        )
    if name in _RESERVED:
        raise BadInputError(f"{name!r} cannot name a plug-in, since pkbench uses it; choose another with --as")


def installed(folder: Path) -> dict[str, Path]:
    """Each plug-in's shared object, in order of name. A file whose name no plug-in may have is left out."""
    files = {file.stem: file for file in folder.glob("*.so") if file.is_file()}
    return {name: files[name] for name in sorted(files) if _NAME.fullmatch(name) and name not in _RESERVED}


def bundled(binary: Path) -> dict[str, Path]:
    """The shared object of each plug-in that was built with the binary, by name."""
    return {file.stem: file for file in sorted(binary.parent.glob("plugins/*.so"))}


def put(folder: Path, name: str, file: Path, shipped: bool) -> None:
    """Moves the file into place by one rename, so that a worker sees the old plug-in or the new one."""
    check_name(name)
    place = folder / f"{name}.so"
    if shipped:
        _mark_of(place).write_text(digest(file))
    else:
        _mark_of(place).unlink(missing_ok=True)
    file.replace(place)


def remove(folder: Path, name: str) -> None:
    added = installed(folder)
    if name not in added:
        raise NotFoundError(f"{name!r} is not an added plug-in; {folder} has {', '.join(added) or 'none'}")
    try:
        added[name].unlink()
        _mark_of(added[name]).unlink(missing_ok=True)
    except OSError as error:
        raise UnavailableError(f"cannot remove the plug-in: {error}") from None


def is_shipped(path: Path) -> bool:
    """Whether `plugins add` built this very file from pkbench's own source for AWS-LC or OpenSSL."""
    try:
        return _mark_of(path).read_text() == digest(path)
    except (OSError, ValueError):
        return False


def _mark_of(path: Path) -> Path:
    """The file with a shipped plug-in's digest, so that a file put in its place does not inherit the trust."""
    return path.with_suffix(".shipped")


def digest(path: Path) -> str:
    """SHA-256 in hex, as results record it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
