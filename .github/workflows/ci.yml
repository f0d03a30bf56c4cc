# Tests on Linux, macOS and Windows, and builds an archive and a wheel for each. It publishes nothing.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: All checks on Linux
    # The sandbox needs Linux 6.12 or later.
    runs-on: ubuntu-24.04
    # The checks install Debian's packages, and the sandbox's tests need all of the kernel's calls.
    container:
      image: rust:1.95.0-bookworm
      options: --init --security-opt seccomp=unconfined
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          git config --global --add safe.directory '*'
          rustup component add clippy rustfmt
      - run: .ci/run

  test:
    name: Tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    env:
      # The tests that need these are skipped by name. The job on Linux runs them all.
      JUDGE_TEST_ABSENT: chromium gdb kotlinc lualatex optuna pandoc parallel tidy /usr/bin/time
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            pypy3.10
            3.12
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --workspace --no-fail-fast

  package:
    name: Archive and wheel for ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      # The program then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # On Linux this builds against an old C library, so that the program runs on any distribution.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: "2_28"
          args: --release --locked --out wheels
      - name: Install the wheel, and judge a file outside the checkout
        run: |
          python -m pip install --no-index --find-links wheels judge
          mkdir -p "$RUNNER_TEMP/try/tests"
          cd "$RUNNER_TEMP/try"
          echo '2 3' >tests/1.in
          echo 5 >tests/1.ans
          echo 'print(sum(map(int, input().split())))' >a.py
          judge run a.py
      - name: Make the archive from the program in the wheel
        env:
          NAME: judge-${{ matrix.target }}
          FORMAT: ${{ runner.os == 'Windows' && 'zip' || 'gztar' }}
        run: |
          python -m zipfile --extract wheels/*.whl unpacked
          mkdir "$NAME" dist
          cp -r unpacked/*.data/scripts/judge* README.md LICENSE docs "$NAME"
          chmod +x "$NAME"/judge*
          cp wheels/*.whl dist
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "dist/$NAME" "$FORMAT" . "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: judge-${{ matrix.target }}
          path: dist
          if-no-files-found: error
