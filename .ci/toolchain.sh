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
