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

  # The tests that start agents or sshd need Linux.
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
      # What every system has to provide, with real processes and terminals.
      - if: ${{ !cancelled() }}
        run: npm test -- unit src/main/platform/contract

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

  # As a user would: the package alone, with no checkout and no Node.
  selftest:
    needs: package
    # One system's failure to package does not hide the others' results.
    if: ${{ !cancelled() }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, package: ubuntu-22.04, shell: bash }
          - { os: macos-latest, package: macos-latest, shell: zsh }
          - { os: macos-latest, package: macos-latest, shell: bash }
          - { os: windows-latest, package: windows-latest, shell: pwsh }
          - { os: windows-latest, package: windows-latest, shell: powershell }
          - { os: windows-latest, package: windows-latest, shell: cmd }
    env:
      REPRISE_HOME: ${{ github.workspace }}/state
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: reprise-${{ matrix.package }}
      - name: Choose the shell
        shell: bash
        run: mkdir state && printf '{"shell":"%s"}' "$PANE_SHELL" >state/settings.json
        env:
          PANE_SHELL: ${{ matrix.shell }}
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ./reprise_*.deb
          reprise selftest
      - if: runner.os == 'macOS'
        run: |
          ditto -x -k reprise-*.zip app
          app/Reprise.app/Contents/Resources/bin/reprise selftest
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Expand-Archive (Get-Item reprise-*.zip).FullName app
          app\bin\reprise.cmd selftest

  # The real AppArmor rule, which the tests of an install can only imitate.
  sandbox:
    needs: package
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: reprise-ubuntu-22.04
      - run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=1
          sudo apt-get update
          sudo apt-get install -y xvfb libgtk-3-0t64 libasound2t64 libnss3 libgbm1
          tar -xzf reprise-*.tar.gz
      - name: The tarball prints a line, after which its window opens
        shell: xvfb-run -a bash -eo pipefail {0}
        run: |
          if reprise/bin/reprise 2>refusal; then exit 1; fi
          cat refusal
          grep '^  sudo ' refusal | sh -e
          reprise/bin/reprise
          reprise/bin/reprise host status | grep 'in the app'

  # Wine is unpacked from Debian's mirror, and runs in namespaces: hence a privileged Debian container.
  wine:
    runs-on: ubuntu-22.04
    timeout-minutes: 90
    container:
      image: node:22-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: apt-get update && apt-get install -y python3-venv
      - run: npm run test:windows
