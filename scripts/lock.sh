#!/usr/bin/env bash
# Pins the Python packages of pyproject.toml: runtime.txt for images, dev.txt for ./run.
set -euo pipefail
cd "$(dirname "$0")/.."
compile=(uv pip compile --quiet --universal --generate-hashes --python-version 3.12 --no-annotate
  --custom-compile-command scripts/lock.sh pyproject.toml)
"${compile[@]}" --group dev --output-file requirements/dev.txt "$@"
"${compile[@]}" --constraints requirements/dev.txt --output-file requirements/runtime.txt
