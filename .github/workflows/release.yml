name: Release

# A tag such as v0.1.0 drafts a release. A run started by hand only builds.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # With the C runtime linked in, players need no Visual C++ redistributable.
          - name: windows-x86_64
            os: windows-latest
            targets: x86_64-pc-windows-msvc
            rustflags: -C target-feature=+crt-static
          - name: macos-universal
            os: macos-latest
            targets: aarch64-apple-darwin x86_64-apple-darwin
          # An older system's glibc, so that the program runs on newer ones too. Runners are retired, and images stay.
          - name: linux-x86_64
            os: ubuntu-latest
            container: buildpack-deps:jammy
            targets: x86_64-unknown-linux-gnu
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      NAME: zhaohe-${{ matrix.name }}
      TARGETS: ${{ matrix.targets }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v4
      - name: Install rustup in the container
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - name: Build
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          for target in $TARGETS; do
            rustup target add "$target"
            cargo build --locked --release --target "$target"
          done
          mkdir alone
          case $RUNNER_OS in
            Windows) cp "target/$TARGETS/release/zhaohe.exe" alone ;;
            macOS) lipo -create -output alone/zhaohe target/*-apple-darwin/release/zhaohe ;;
            Linux) cp "target/$TARGETS/release/zhaohe" alone ;;
          esac
      - name: Play a game with nothing beside the program
        working-directory: alone
        run: ./zhaohe demo --steps 3
      - name: Pack
        run: |
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then
            cp alone/zhaohe.exe "dist/$NAME.exe"
          else
            # An archive keeps the permission to run, which a download loses.
            cp LICENSE alone
            tar -czf "dist/$NAME.tar.gz" -C alone zhaohe LICENSE
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum zhaohe-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes zhaohe-* SHA256SUMS
