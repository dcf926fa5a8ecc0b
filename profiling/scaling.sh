#!/usr/bin/env bash
# Times generated levels of growing size, and races the rivals on each. Writes target/scaling.tsv
# and the chart docs/scaling.svg. Needs jq and gnuplot.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly TOOL=target/release/millpond TABLE=target/scaling.tsv
cargo build --release --no-default-features --features cli

rapier_ms() {
    cargo bench --quiet --no-default-features --features cli --bench rapier -- "$1" |
        sed -nE 's/.*at its best.*; ([0-9.]+) .*/\1/p' | awk '{ print $1 / 1000 }'
}

printf '"%s"\t' entities "millpond, all threads" "millpond, one thread" "classic model, gridded" \
    "rapier2d, two threads" "classic model, all pairs" >$TABLE
echo >>$TABLE
for pools in 10 100 1000 10000; do
    rapier=$(rapier_ms $pools)
    $TOOL bench --pools $pools --json | jq --raw-output --argjson entities $((10 * pools)) --argjson rapier "$rapier" '
        .races | map({(.name): .}) | add | [.step_vs_baseline, .step_vs_gridded_baseline] as [$all, $grid]
        | [$entities, $all.under.ms, $grid.under.ms, $grid.over.ms, $rapier, $all.over.ms] | @tsv' >>$TABLE
done
cat $TABLE

gnuplot <<PLOT
set terminal svg size 720,440 font "sans,13" background "white"
set output "docs/scaling.svg"
set logscale xy
set grid
set key top left reverse Left
set format y "%g"
set xlabel "entities (10 in each pool of 100 columns)"
set ylabel "ms a tick"
plot for [side=6:2:-1] "$TABLE" using 1:side with linespoints linewidth 2 pointtype 7 pointsize 0.6 title columnheader
PLOT
