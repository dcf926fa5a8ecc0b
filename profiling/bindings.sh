#!/usr/bin/env bash
# Races 10,000 hosted bodies from C, .NET and Mono against Rust, on one thread: bindings.sh LEVEL
set -euo pipefail
level=$(realpath "${1:?give a level}")
cd "$(dirname "$0")/.."
source .ci/tools.sh
use_dotnet
built=$PWD/target/release
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT

cargo build --quiet --release -p millpond-c --lib --example hosted
cc -O2 -Ibindings/c/include bindings/c/benches/hosted.c "$built/libmillpond_c.a" -lm -o "$scratch/c"
build_csharp "$built" "$scratch" >/dev/null
cd "$scratch"
LD_LIBRARY_PATH=$built RAYON_NUM_THREADS=1 "$built/examples/hosted" "$level" ./c \
    "dotnet tests/bin/Release/net8.0/Tests.dll hosted" \
    "$MONO tests/bin/Release/netstandard2.1/Tests.dll hosted"
