# What the scripts of this folder share. They keep what they install in JUDGE_CI_TOOLS.
# shellcheck shell=bash
export CI=true CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0} CARGO_PROFILE_DEV_DEBUG=false
tools=${JUDGE_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/judge-ci}
rust=$(rustc --version | cut -d' ' -f2)
# The source of the standard library, for the targets that have no build of it.
rust_library=$tools/rust-src/lib/rustlib/src/rust/library

step() { printf '\n== %s (%d s)\n' "$1" "$SECONDS"; }

# conda NAME ARGUMENT...: an environment of packages from conda-forge.
conda() {
    [ "$(cat "$tools/$1/installed" 2>/dev/null)" = "${*:2}" ] && return
    rm -rf "${tools:?}/$1"
    micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "${@:2}"
    echo "${*:2}" >"$tools/$1/installed"
}

# debian PROGRAM:PACKAGE...: the Debian packages of those programs that are missing.
debian() {
    local pair missing=() as_root=()
    for pair in "$@"; do
        command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    ((${#missing[@]})) || return 0
    [ "$EUID" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# standard_library TARGET build|check: a sysroot at $tools/TARGET, for a target of which conda-forge has
# only the source. With `check`, it serves only for checking types.
standard_library() {
    local target=$1 command=$2 project libraries=$tools/$1/lib/rustlib/$1/lib
    [ "$(cat "$tools/$target/installed" 2>/dev/null)" = "$rust" ] && return
    conda rust-src --no-deps "rust-src=$rust"
    rm -rf "${tools:?}/$target"
    mkdir -p "$libraries"
    project=$(mktemp -d)
    (
        cd "$project"
        export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$rust_library CARGO_PROFILE_RELEASE_OPT_LEVEL=1
        cargo init --quiet --lib --name empty --vcs none
        cargo "$command" --quiet --release -Zbuild-std=std,test --target "$target" --target-dir built
        cp "built/$target"/release/deps/*."$([ "$command" = build ] && echo rlib || echo rmeta)" "$libraries"
    )
    rm -rf "$project"
    echo "$rust" >"$tools/$target/installed"
}
