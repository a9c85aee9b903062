name: Test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script: [test, "test:long", "test:install"]
    steps:
      - uses: actions/checkout@v4
        with:
          # A long test builds the last release from its commit.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # As root, since the tests make users and machines of their own in namespaces.
      - run: sudo env "PATH=$PATH" npm run "$SCRIPT" -- --require-privileged
        env:
          SCRIPT: ${{ matrix.script }}

  # Catches a test that needs privileges but is not tagged @privileged.
  unprivileged:
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: sudo env "PATH=$PATH" setpriv --bounding-set -sys_admin,-net_admin npm test -- e2e --grep-invert @long

  # The tests that start terminals, agents or sshd need Linux.
  elsewhere:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm test -- lint
      - run: npm test -- types
      - run: npm test -- unit src/shared src/renderer src/main/server/layout src/main/machine/store

  package:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: "false"
      - uses: actions/upload-artifact@v4
        with:
          name: reprise-${{ matrix.os }}
          path: dist/reprise[-_]*
          if-no-files-found: error
