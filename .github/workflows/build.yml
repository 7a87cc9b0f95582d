# Builds and tests on three systems. A tag that starts with v also gets a release with the programs attached.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu at hand, so that the program runs on the most systems.
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: windows-latest, name: windows-x86_64 }
          - { runner: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95

      - name: Test everything
        if: runner.os == 'Linux'
        run: scripts/test
      # These runners have no OpenGL 3.3.
      - name: Test the library
        if: runner.os != 'Linux'
        run: cargo test --locked --no-default-features --features fbx

      - name: Build the program, and try it
        run: |
          cargo build --release --locked
          target/release/colliscope info assets/faults.obj

      - name: Pack it
        env:
          PACKAGE: colliscope-${{ matrix.name }}
        run: |
          mkdir "$PACKAGE" packed
          cp -R README.md LICENSE-APACHE LICENSE-MIT docs "$PACKAGE"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/colliscope.exe "$PACKAGE"
            7z a "packed/$PACKAGE.zip" "$PACKAGE"
          else
            cp target/release/colliscope "$PACKAGE"
            tar czf "packed/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: packed/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packed
          merge-multiple: true
      - name: Attach the programs to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload --clobber "$GITHUB_REF_NAME" packed/*
