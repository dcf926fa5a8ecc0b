#!/usr/bin/env bash
# Writes target/flamegraph.svg for `millpond stress` with these arguments. Needs perf and inferno.
set -euo pipefail
cd "$(dirname "$0")/.."

RUSTFLAGS="-C force-frame-pointers=yes" cargo build --profile profiling --no-default-features --features cli
perf record --quiet --call-graph fp --output target/perf.data target/profiling/millpond stress "$@"
perf script --input target/perf.data --no-inline | inferno-collapse-perf |
    inferno-flamegraph --title "millpond stress $*" >target/flamegraph.svg
echo "wrote target/flamegraph.svg"
