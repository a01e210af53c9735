#!/bin/bash
# Written by `bareme export vpl`. VPL reads the comments and the grade from what it prints.
# shellcheck source=/dev/null
. .bareme/vpl_environment.sh
submission=$PWD

# The submission's folder is also the home folder, where compilers look for their settings.
HOME=$(mktemp -d) || exit 3
export HOME XDG_CACHE_HOME="$HOME/cache"
trap 'rm -rf "$HOME"' EXIT
cd "$HOME" || exit 3

# Errors come first, so that the report has the last word.
"$submission/.bareme/bareme" check "$submission/.bareme/spec" "$submission" @OPTIONS@ --no-cache \
    --format vpl=report >/dev/null
[ -f report ] && cat report
