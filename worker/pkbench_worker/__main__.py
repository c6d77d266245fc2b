"""What `pkbench worker`, `programs` and `dry-run` become, so that the backend never imports the worker."""

import gc
import logging
import sys

from pkbench.errors import UserError
from pkbench.settings import Settings
from pkbench.specs.schema import Spec


def main(arguments: list[str]) -> int:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("pkbench_worker").setLevel(logging.INFO)
    # Importing makes many objects and little garbage, and frequent collections would add a tenth to the start.
    gc.set_threshold(50_000)
    from pkbench_worker import app, inspection

    try:
        match arguments:
            case ["programs"]:
                return inspection.list_programs(Settings())
            case ["dry-run", spec]:
                return inspection.dry_run(Settings(), Spec.model_validate_json(spec))
        app.work(Settings())
        return 0
    except UserError as error:
        print(f"pkbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


sys.exit(main(sys.argv[1:]))
