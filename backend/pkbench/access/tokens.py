"""Tokens are shown once, and stored only as digests."""

import hashlib
import re
import secrets

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pkbench.access.models import Role, Token
from pkbench.errors import BadInputError, ConflictError, NotFoundError
from pkbench.redaction import TOKEN_PREFIX

_NAME = re.compile(r"\w[\w .@-]{0,59}")


def create(db: Session, name: str, role: Role) -> str:
    """Returns the secret."""
    if not _NAME.fullmatch(name):
        raise BadInputError("must be up to 60 letters, digits, spaces and . @ _ -, and begin with a letter", "name")
    secret = TOKEN_PREFIX + secrets.token_hex(20)
    new = insert(Token).values(name=name, role=role, digest=_digest(secret))
    if db.scalar(new.on_conflict_do_nothing().returning(Token.id)) is None:
        raise ConflictError(f"there is a token named {name!r} already; revoke it, or choose another name")
    db.commit()
    return secret


def revoke(db: Session, name: str) -> None:
    if not _NAME.fullmatch(name) or not db.scalar(delete(Token).where(Token.name == name).returning(Token.id)):
        raise NotFoundError(f"there is no token named {name!r}; `token list` shows the names")
    db.commit()


def list_all(db: Session) -> list[Token]:
    return list(db.scalars(select(Token).order_by(Token.id)))


def find(db: Session, secret: str) -> Token | None:
    return db.scalar(select(Token).where(Token.digest == _digest(secret.strip())))


def revoked_among(db: Session, ids: set[int]) -> set[int]:
    return ids - set(db.scalars(select(Token.id).where(Token.id.in_(ids)))) if ids else set()


def _digest(secret: str) -> str:
    # 160 random bits cannot be guessed, so they need no salt or slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
