#!/usr/bin/env bash
# Installs the last commit in three ways, deletes the sources, and has each binary mark the references.
# Set CARGO_TARGET_DIR to a warm folder to save the first build.
set -euo pipefail

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}
cd "$scratch"

git clone --quiet "$repository" checkout
cp -r checkout/reference submissions
install() {
    cargo install --quiet --debug --locked --root "$scratch/installed/$1" "${@:2}"
}

install path --path checkout
# Cargo keeps its own copy of a git source, which this script leaves where it is.
install git --git "file://$scratch/checkout" bareme
(cd checkout && cargo package --quiet --locked --no-verify --target-dir "$scratch/packaged")
mkdir unpacked
tar -xzmf packaged/package/bareme-*.crate -C unpacked --strip-components 1
install package --path unpacked
rm -rf checkout packaged unpacked

for way in path git package; do
    for assignment in cm1 devine nombre-secret; do
        cd "$scratch/submissions/$assignment"
        printf '%-8s %-14s ' "$way" "$assignment"
        XDG_CACHE_HOME=$scratch/cache "$scratch/installed/$way/bin/bareme" check "$assignment" --no-cache --lang en |
            tail -n 1
    done
done
