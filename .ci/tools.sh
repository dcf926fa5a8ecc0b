# shellcheck shell=bash
# What the scripts share.

# Fails unless the command prints this line.
prints() {
    local printed
    printed=$("${@:2}")
    grep --fixed-strings --line-regexp "$1" <<<"$printed" ||
        { echo "${*:2} printed '$printed', and not '$1'" >&2 && return 1; }
}

# Prints the folder, called $1, that has the conda-forge packages which follow. They are installed once.
conda_prefix() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/millpond/$1
    if [[ ! -e $prefix/complete ]]; then
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${@:2}" >&2 || return
        touch "$prefix/complete"
    fi
    echo "$prefix"
}

# .NET 8 is the last long-term release whose SDK builds for netstandard2.1 without a download.
use_dotnet() {
    local prefix
    prefix=$(conda_prefix dotnet-8 dotnet-sdk=8.0 mono=6.12)
    export DOTNET_ROOT=$prefix/lib/dotnet MONO=$prefix/bin/mono
    export PATH=$DOTNET_ROOT:$PATH
    export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
    export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false NuGetAudit=false
}

# Packs the C# binding around the library in $1, and in the folder $2 builds its example and its tests
# from that package, which is the only one that they can reach.
build_csharp() {
    mkdir -p "$2/feed"
    export NUGET_PACKAGES=$2/packages RestoreSources=$2/feed TreatWarningsAsErrors=true
    dotnet pack bindings/csharp/src --verbosity quiet --output "$2/feed" -p:NativeFolder="$1"
    local project
    for project in example tests; do
        cp -r "bindings/csharp/$project" "$2"
        dotnet build "$2/$project" --verbosity quiet --configuration Release
    done
}
