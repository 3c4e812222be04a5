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
      - name: Lint every system, and test with the keychain and the image snapshots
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
            files: target/macos/*.zip
          - os: windows-latest
            files: target/windows/*.zip
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - name: Build and install the Debian package
        if: runner.os == 'Linux'
        run: |
          package=$(packaging/build-deb)
          sudo apt-get update -qq
          sudo apt-get install -y --no-install-recommends "./$package"
          hookloupe providers
      - name: Build and unpack the Mac app
        if: runner.os == 'macOS'
        run: |
          package=$(packaging/build-macos)
          ditto -x -k "$package" "$RUNNER_TEMP"
          codesign --verify --strict "$RUNNER_TEMP/Hookloupe.app"
          "$RUNNER_TEMP/Hookloupe.app/Contents/MacOS/hookloupe" providers
      - name: Build and unpack the Windows zip
        if: runner.os == 'Windows'
        run: |
          package=$(packaging/build-windows)
          unzip -q "$package" -d target/unpacked
          "target/unpacked/$(basename "$package" .zip)/hookloupe.exe" providers
      - uses: actions/upload-artifact@v4
        with:
          name: hookloupe-${{ runner.os }}
          path: ${{ matrix.files }}
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: hookloupe-*
          merge-multiple: true
      - name: Check that the tag names the version that was built
        run: ls "hookloupe_${GITHUB_REF_NAME#v}_amd64.deb"
      - name: Publish the packages with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.deb *.zip >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --title "Hookloupe ${GITHUB_REF_NAME#v}" \
            --notes "See $GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md" \
            ./*.deb ./*.zip SHA256SUMS
