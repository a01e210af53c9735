# shellcheck shell=bash
# What the scripts of this folder share. It moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools="${XDG_CACHE_HOME:-$HOME/.cache}/bareme-ci"
export PATH="$tools/python/bin:$PATH"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of these Debian packages that are missing.
need_packages() {
    local package missing=()
    for package in "$@"; do
        dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    if [ "${#missing[@]}" -gt 0 ]; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
}

# Installs these Python packages in an environment of our own, which is first on PATH.
need_python() {
    need_packages python3 python3-venv
    [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet "$@"
    hash -r # Or bash keeps the python3 that it found above.
}

# Cargo's options for the quickest build, when only its success matters.
# shellcheck disable=SC2034
unoptimised=(--config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false)
