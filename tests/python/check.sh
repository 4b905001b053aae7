#!/usr/bin/env bash
# Lints the Python, then tests the library and the examples against pyarrow and DuckDB.
# Usage: tests/python/check.sh [BUILD]. It needs pyarrow, duckdb, pytest, ruff and mypy on the PATH.
set -euo pipefail
BUILD=$(realpath "${1:-$(dirname "$0")/../../build}")
cd "$(dirname "$0")"
export BUILD LD_LIBRARY_PATH=$BUILD PYTHONDONTWRITEBYTECODE=1

ruff format --quiet --no-cache --config pyproject.toml --diff . ../../examples
ruff check --quiet --no-cache --config pyproject.toml . ../../examples
mypy --cache-dir /dev/null ../../examples/*.py
python -m pytest
