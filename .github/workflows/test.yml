name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  # The oldest Rust that Cargo.toml promises. Fixed, so that a new lint cannot fail an old commit.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked

  scripts:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - run: .ci/scripts

  desktop:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - uses: Swatinem/rust-cache@v2
      - name: Install a desktop, and what xcap builds against
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            xvfb openbox xdotool xcompmgr libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 \
            pkg-config libclang-dev libxcb1-dev libxrandr-dev libxcb-randr0-dev libdbus-1-dev \
            libpipewire-0.3-dev libwayland-dev libegl-dev libgbm-dev
      # The real screenshots are their publishers' art, and are not in the repository.
      # Chrome and chromedriver come with the runner's image.
      - name: Capture, the overlay, whole games and the page, through X11
        run: 'cargo test --locked --release --test desktop -- --ignored --test-threads 1 --skip real_screenshot --skip wine::'
      - name: The long benchmarks' JSON
        run: cargo test --locked --release --test release -- --ignored
      - name: Capture through xcap
        run: 'cargo test --locked --release --features xcap --test desktop -- --ignored --skip real_screenshot --skip wine:: --skip ways:: capture watch'
