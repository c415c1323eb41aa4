# The newest Electron on each system. .ci/run covers Electron 36, 38 and 41 on Linux.
name: test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # Electron changes while this repository does not.
    - cron: '0 5 * * 1'

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            tests: ''
          - os: macos-latest
            chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
            # The tests of one file need the focus, and there is one desktop.
            tests: --project unit --project e2e --maxWorkers 1
          - os: windows-latest
            chrome: C:\Program Files\Google\Chrome\Application\chrome.exe
            # Those that are left out rest on POSIX signals, or on the example's shell.
            tests: --project unit --project e2e --maxWorkers 1 --exclude '**/{run,guide,example}.test.js'
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      CHROME_PATH: ${{ matrix.chrome }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install --yes -qq xvfb openbox
          # Chromium's sandbox needs user namespaces.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm install --no-save electron@latest
      - run: npm run typecheck
      - run: npm test -- ${{ matrix.tests }}
