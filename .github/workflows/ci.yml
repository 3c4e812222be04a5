name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_TERM_COLOR: always
  # The crate's rust-version, so that a new lint never breaks an unchanged commit.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - name: Lint and test, with the image snapshots
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: cargo test --locked

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the package needs no new C library.
          - os: ubuntu-22.04
            files: target/debian/*.deb
          - os: macos-latest
            files: target/release/hookloupe
          - os: windows-latest
            files: target/release/hookloupe.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --release --locked -- providers
      - name: Build and install the Debian package
        if: runner.os == 'Linux'
        run: |
          package=$(packaging/build-deb target/release/hookloupe)
          sudo apt-get update -qq
          sudo apt-get install -y --no-install-recommends "./$package"
          hookloupe --version
      - uses: actions/upload-artifact@v4
        with:
          name: hookloupe-${{ runner.os }}
          path: ${{ matrix.files }}
          if-no-files-found: error
