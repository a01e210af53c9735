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

# Ours come first, so that the Makefile has the last word. They make a new compiler take what gcc 12 does.
language='' strict=''
for word; do
    case $word in
    *.c) language=${language:-c} ;;
    *.cpp | *.cc | *.cxx) language=c++ ;;
    -Werror | -pedantic-errors) strict=yes ;;
    esac
done
case $language:$name in
:* | *:c89 | *:c99 | *:tcc) language='' ;;
*++*) language=c++ ;;
esac
first=''
if [ -n "$language" ]; then
    major=$("$name" -dumpversion)
    major=${major%%.*}
    case $language:$("$name" --version) in
    c:*clang*) first="-std=gnu17 -fcommon" lenient=$BAREME_CLANG_LENIENCE ;;
    c:*) first="-std=gnu17 -fcommon" && [ "$major" -ge 14 ] && lenient=-fpermissive ;;
    c++:*clang*) first="-std=gnu++17 -fno-strict-return" ;;
    c++:*) first="-std=gnu++17" && [ "$major" -ge 13 ] && first="$first -fno-unreachable-traps" ;;
    esac
    [ "$major" -lt 12 ] || first="$first -ftrivial-auto-var-init=pattern"
    [ -n "$strict" ] || first="$first ${lenient:-}"
fi
# shellcheck disable=SC2086 # The flags are separate words.
exec "$name" $first "$@" $BAREME_FLAGS
