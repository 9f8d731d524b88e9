name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the program runs with older C libraries too.
          - { os: ubuntu-22.04, name: linux-x86_64, program: drape }
          - { os: windows-latest, name: windows-x86_64, program: drape.exe }
          - { os: macos-latest, name: macos-arm64, program: drape }
    runs-on: ${{ matrix.os }}
    env:
      FOLDER: drape-${{ matrix.name }}
      PROGRAM: target/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Test
        if: runner.os == 'Linux' # The tests draw with Mesa and Xvfb.
        run: scripts/test
      - name: Build
        run: cargo build --release --locked && "$PROGRAM" --version
      - name: Pack
        run: |
          mkdir "$FOLDER" dist
          cp -r "$PROGRAM" LICENSE README.md docs screenshots "$FOLDER"
          if [[ $RUNNER_OS == Linux ]]; then
            cp assets/drape.desktop "$FOLDER"
            cp assets/icon.png "$FOLDER/drape.png"
          fi
          if [[ $RUNNER_OS == Windows ]]; then
            rustc --edition 2024 -O examples/windows_console.rs -o "$FOLDER/drape.com"
            rm -f "$FOLDER/drape.pdb"
            7z a "dist/$FOLDER.zip" "$FOLDER"
          else
            tar -czf "dist/$FOLDER.tar.gz" "$FOLDER"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
