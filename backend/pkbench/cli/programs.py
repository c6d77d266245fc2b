"""The commands with which a worker's operator tries manifests."""

from pkbench.cli.spec_flags import GivenSpec, SpecWords
from pkbench.embedded.worker import become_worker
from pkbench.specs.schema import METHOD_FIELDS


def programs() -> None:
    """List the programs in PKBENCH_PROGRAMS_DIR. Exits 2 if a manifest is broken, and names its file and line."""
    become_worker("programs")


def dry_run(words: SpecWords = None) -> None:
    """Run each case of a spec once on this machine, and show its exact command and parsed time. Stores nothing.

    SPEC and its flags are those of `pkbench measure`.
    """
    become_worker("dry-run", GivenSpec(words or []).spec(METHOD_FIELDS).model_dump_json())
