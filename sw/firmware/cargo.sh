#!/bin/sh
# Runs `cargo "$@"` for the node's core, after fetching what that target needs.
set -eu
cd "$(dirname "$0")"
target=riscv32im-unknown-none-elf
export CARGO_TARGET_DIR="$(cd ../.. && pwd)/target/firmware"
export RUSTFLAGS="-C link-arg=-Tlink.ld -C link-arg=--nmagic"
command=$1
shift

if [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ] || rustup target add $target 2>/dev/null; then
    exec cargo "$command" --release --locked --target $target "$@"
fi

# Without rustup's build of `core`, compile it from the sources of this very compiler.
sources=$CARGO_TARGET_DIR/rust-src
if [ ! -d "$sources" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "This needs \`rustup target add $target\`, or micromamba to fetch Rust's sources." >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$sources" --channel conda-forge \
        "rust-src=$(rustc --version | cut -d' ' -f2)"
fi
export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$sources/lib/rustlib/src/rust/library"
exec cargo "$command" --release --locked --target $target -Zbuild-std=core,alloc "$@"
