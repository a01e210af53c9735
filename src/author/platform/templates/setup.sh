#!/usr/bin/env bash
# Written by `bareme export gradescope`. Gradescope runs it once, to build the image.
set -euo pipefail
cd "$(dirname "$0")"
needs_rust=@NEEDS_RUST@

install() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

if ! echo '#include <stdio.h>' | gcc -E - >/dev/null 2>&1; then
    install gcc libc6-dev
fi
if "$needs_rust" && ! command -v cargo >/dev/null; then
    install ca-certificates curl
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --no-modify-path
    # Submissions are graded with another PATH than this script's.
    ln -sf "$(dirname "$("$HOME/.cargo/bin/rustup" which rustc)")"/{rustc,cargo} /usr/local/bin/
fi

chmod +x bareme
# A binary that cannot start must fail the build. What `doctor` finds is only for the log,
# because images are built and run on different machines.
./bareme --version
./bareme doctor || true
