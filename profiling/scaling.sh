#!/usr/bin/env bash
# Times generated levels of growing size, and races the rivals on each. Writes target/scaling.tsv
# and the chart docs/scaling.svg. Needs jq and gnuplot.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly TOOL=target/release/millpond TABLE=target/scaling.tsv
cargo build --release --no-default-features --features cli

printf 'entities\t"millpond, all threads"\t"millpond, one thread"\t"gridded baseline"\t"baseline (all pairs)"\n' >$TABLE
for pools in 10 100 1000 10000; do
    $TOOL bench --pools $pools --json | jq --raw-output --argjson entities $((10 * pools)) '
        .races | map({(.name): .}) | add | [.step_vs_baseline, .step_vs_gridded_baseline] as [$all, $grid]
        | [$entities, $all.under.ms, $grid.under.ms, $grid.over.ms, $all.over.ms] | @tsv' >>$TABLE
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
plot for [side=5:2:-1] "$TABLE" using 1:side with linespoints linewidth 2 pointtype 7 pointsize 0.6 title columnheader
PLOT
