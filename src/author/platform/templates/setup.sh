#!/usr/bin/env bash
# Written by `bareme export gradescope`. Gradescope runs it once, to build the image.
set -euo pipefail
cd "$(dirname "$0")"

install() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# @INSTALL@

chmod +x bareme
# A binary that cannot start must fail the build. What `doctor` finds is only for the log,
# because images are built and run on different machines.
./bareme --version
./bareme doctor || true
