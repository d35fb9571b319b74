# The tests and the standalone app on each system. Without ../shared, the tests on real people skip.
name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  PYTHONUTF8: "1"

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/launch.py lint

  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
        python: ["3.11", "3.14"]
        include:
          - { system: ubuntu-24.04-arm, python: "3.14" }
          # On these two, the launcher has to find or fetch another Python.
          - { system: macos-15-intel, python: "3.14" }
          - { system: windows-11-arm, python: "3.14" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # On Linux, the launcher installs the servers that tests start.
      - if: runner.os == 'macOS'
        run: |
          brew install mosquitto postgresql@17
          echo "$(brew --prefix postgresql@17)/bin" >>"$GITHUB_PATH"
          echo "$(brew --prefix mosquitto)/sbin" >>"$GITHUB_PATH"
      - if: runner.os == 'Windows'
        run: |
          choco install --no-progress mosquitto
          [ -n "${PGBIN:-}" ] || choco install --no-progress postgresql17
          echo 'C:\Program Files\mosquitto' >>"$GITHUB_PATH"
          echo "${PGBIN:-C:/Program Files/PostgreSQL/17/bin}" >>"$GITHUB_PATH"
      - run: python packaging/launch.py test

  app:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, app: station, command: station, programs: bin }
          - { system: macos-15, app: Station.app, command: Contents/MacOS/station, programs: bin }
          - { system: windows-2025, app: station, command: station.exe, programs: Scripts }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/build.py
      - name: Enroll people and name them, through the app
        run: >-
          build/app/venv/${{ matrix.programs }}/python .ci/main_job.py
          dist/${{ matrix.app }}/${{ matrix.command }}
      # An artifact alone would lose the links, and the right to run.
      - run: tar -czf station-${{ matrix.system }}.tar.gz -C dist ${{ matrix.app }}
      - uses: actions/upload-artifact@v4
        with:
          name: station-${{ matrix.system }}
          path: station-${{ matrix.system }}.tar.gz
          compression-level: 0
