#!/bin/sh
# Runs clang-tidy on a file, unless the very same input has passed before: tidy.sh FILE STEPS FLAG...
# The record is keyed by content and lives outside the checkout, so a fresh clone uses it too.
set -eu
file=$1
steps=$2
shift 2
passed=${XDG_CACHE_HOME:-$HOME/.cache}/chudf/tidy

rule=$(${CC:-cc} -M -MT '' "$@" "$file")
sources=$(echo "$rule" | tr -d ':\\')
# shellcheck disable=SC2086
input=$(clang-tidy --version && echo "$steps" "$@" && sha256sum "$0" .clang-tidy $sources)
record=$passed/$(echo "$input" | sha256sum | cut -d' ' -f1)

[ ! -e "$record" ] || exit 0
clang-tidy --quiet "$file" -- "$@" -fno-caret-diagnostics \
    -Xclang -analyzer-config -Xclang "max-nodes=$steps"
mkdir -p "$passed"
touch "$record"
