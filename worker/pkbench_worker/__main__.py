"""What `pkbench worker`, `programs` and `dry-run` become, so that the backend never imports the worker."""

import gc
import sys

from pkbench.errors import UserError
from pkbench.logs import start_logging
from pkbench.settings import Settings
from pkbench.specs.schema import Spec


def main(arguments: list[str]) -> int:
    settings = Settings()
    start_logging(settings)
    # Importing makes many objects and little garbage, and frequent collections would add a tenth to the start.
    gc.set_threshold(50_000)
    from pkbench_worker import app, inspection

    try:
        match arguments:
            case ["programs"]:
                return inspection.list_programs(settings)
            case ["dry-run", spec]:
                return inspection.dry_run(settings, Spec.model_validate_json(spec))
        app.work(settings, until_idle=arguments == ["until-idle"])
    except UserError as error:
        print(f"pkbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


sys.exit(main(sys.argv[1:]))
