#!/usr/bin/env bash
# Prints the instructions that each stage runs in a tick of `millpond stress` with these arguments.
# Unlike times, they repeat on a noisy machine. Needs valgrind, which has no AVX-512.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly TICKS=200
cargo build --release --no-default-features --features cli

# Counts for two lengths of run, so that their difference leaves out building and warming up.
count() {
    valgrind --quiet --tool=callgrind --callgrind-out-file=target/callgrind.out \
        target/release/millpond stress --threads 1 --ticks "$@" >/dev/null
    callgrind_annotate --inclusive=yes --threshold=100 target/callgrind.out | tr -d , |
        sed -nE 's/^ *([0-9]+) .*::(move_liquid|step_ripples|move_entities|deliver_triggers|land_splashes) .*/\2 \1/p' |
        sort
}

short=$(count 1 "$@")
long=$(count $((TICKS + 1)) "$@")
join <(echo "$short") <(echo "$long") | awk -v ticks=$TICKS '{ printf "%-18s %12d\n", $1, ($3 - $2) / ticks }'
