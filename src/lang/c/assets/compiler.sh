#!/bin/sh
# Stands in for each compiler that a Makefile names: notes the call, and adds the grader's flags.
name=${0##*/}
printf '%s\0' "$PWD" "$@" '' >>"$BAREME_CALLS"
PATH=${PATH#*:}
if ! command -v "$name" >/dev/null; then
    case $name in
    *++*) name=c++ ;;
    *) name=cc ;;
    esac
fi
# shellcheck disable=SC2086 # The flags are separate words.
exec "$name" "$@" $BAREME_FLAGS
