#!/bin/bash
[ -f "$1" ] || exit 2
longest=
while IFS= read -r line; do
    if ((${#line} > ${#longest})); then
        longest=$line
    fi
done <"$1"
echo "$longest"
