# Sourced by cross and wine: the other systems' standard library, for a compiler that has only its own.
# Everything is kept under $cache, so a second run installs nothing.

cache=${ZHAOHE_CROSS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/zhaohe-cross}
rust_version=$(rustc --version | cut -d' ' -f2)
sysroot=$cache/rust-$rust_version

if [ ! -d "$sysroot/lib/rustlib/src" ] || [ ! -d "$sysroot/lib/rustlib/x86_64-pc-windows-msvc" ]; then
    CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix "$sysroot" --channel conda-forge --no-deps \
        "rust-std-x86_64-pc-windows-msvc=$rust_version" "rust-src=$rust_version"
fi

# Runs cargo so that its -Zbuild-std can compile the standard library from source on a stable compiler.
# It has a target folder of its own, since RUSTC_BOOTSTRAP makes build scripts run again.
cargo_with_std_source() {
    CARGO_TARGET_DIR=$cache/target RUSTC_BOOTSTRAP=1 \
        __CARGO_TESTS_ONLY_SRC_ROOT=$sysroot/lib/rustlib/src/rust/library cargo "$@"
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=() as_root=()
    for package; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}
