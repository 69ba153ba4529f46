# Builds, tests and packages on the real systems. .ci/run has the linters and the tests that need a desktop.
name: systems

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: '1.26' # go.mod would pin 1.26.0, and nfpm needs a later patch
          check-latest: true
      - run: go build ./...
      - run: go vet ./...
      - run: go test ./...

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-latest, script: packaging/release}
          - {system: macos-latest, script: packaging/macos-app}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the last tag
      - uses: actions/setup-go@v6
        with:
          go-version: '1.26' # go.mod would pin 1.26.0, and nfpm needs a later patch
          check-latest: true
      - run: ${{ matrix.script }}
      - name: Try the .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install ./dist/mcptray_*_amd64.deb
          mcptray --demo
      - name: Try the app, and zip it so that it stays executable
        if: runner.os == 'macOS'
        run: |
          plutil -lint dist/mcptray.app/Contents/Info.plist
          codesign --verify dist/mcptray.app
          dist/mcptray.app/Contents/MacOS/mcptray watch --demo
          ditto -c -k --keepParent dist/mcptray.app dist/mcptray_macos.zip
          rm -r dist/mcptray.app
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ runner.os }}
          path: dist

  windows-package:
    needs: package
    if: ${{ !cancelled() }}
    runs-on: windows-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages-Linux
      - name: Try the zip
        run: |
          unzip -q mcptray_*_windows_amd64.zip
          ./mcptray.exe watch --demo
          ./mcptray.exe autostart on
          ./mcptray.exe autostart status
          ./mcptray.exe autostart off
