#!/usr/bin/env bash
# Written by `bareme export gradescope`. Gradescope copies it to /autograder, and runs it on each submission.
set -u
cd "$(dirname "$0")" || exit 3
export XDG_CACHE_HOME="$PWD/cache"

# Without Landlock, programs run as other users, or as a root with no capability. Neither may read the checks.
chmod 700 source/spec
chown 65533 source/spec 2>/dev/null

source/bareme check source/spec submission @OPTIONS@ --no-cache --format gradescope=results/results.json
status=$?
if [ "$status" -gt 1 ]; then
    # The work was not judged. Without results, Gradescope reports a failed autograder rather than a mark.
    rm -f results/results.json
    exit "$status"
fi
