#!/bin/sh
# Makes the two saves and expected.txt with the program given, which must write format 1.
set -eu
folder=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
play() { "$program" --mods-dir "$folder/mods" --saves-dir "$scratch" --headless --strict "$@"; }
program=$1

play sample visitor --seed 1 --ticks 2 --save first >/dev/null
play sample --load first --ticks 1 --save sample >/dev/null
play sample visitor --load sample --ticks 10 >"$folder/expected.txt"
cp "$scratch/sample.save" "$folder/sample.save"

play outpost --set script_timeout_ms=60000 --seed 1 --ticks 600 --input "$folder/../../tests/bench/outpost.input" --save outpost >/dev/null
cp "$scratch/outpost.save" "$folder/outpost.save"
