#!/usr/bin/env bash
# Lints and type-checks the report's scripts, and drives its page in headless Chromium and Firefox.
# Usage: tests/page/check.sh [BLOCKBLOOM]. It installs what it needs; $CHROMIUM and $FIREFOX name other browsers.
set -euo pipefail
BLOCKBLOOM=$(realpath "${1:-$(dirname "$0")/../../build/blockbloom}")
# shellcheck source=tools/setup.sh
. "$(dirname "$0")/../../tools/setup.sh"

needed=()
command -v "${CHROMIUM:-chromium}" >/dev/null || needed+=(chromium)
command -v "${FIREFOX:-firefox-esr}" >/dev/null || needed+=(firefox-esr)
command -v pdftotext >/dev/null || needed+=(poppler-utils)
[ ${#needed[@]} = 0 ] || install_packages "${needed[@]}"
CHROMIUM=$(command -v "${CHROMIUM:-chromium}")
FIREFOX=$(command -v "${FIREFOX:-firefox-esr}")
export BLOCKBLOOM CHROMIUM FIREFOX

cd "$root/tests/page"
quietly npm ci --engine-strict --no-audit --no-fund
npx prettier --config .prettierrc.json --log-level warn --check ./*.js "$root"/tools/report/page/*.{js,css}
npx tsc
(cd "$root" && tests/page/node_modules/.bin/eslint --config tests/page/eslint.config.js tools/report/page tests/page/*.js)
node --test --test-concurrency=1 ./*.test.js
