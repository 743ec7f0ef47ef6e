name: Pull request

on:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:bookworm
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -qq --yes git zstd
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run
      # No fuzzing: what it happens to find is not the fault of the change.
      - name: Check some real code and the corpus
        run: ci/nightly --minutes=0 --levels=O2 --programs=stb_image_write,csmith1
      - if: ${{ !cancelled() && hashFiles('build/nightly/out/report.md') != '' }}
        run: cat build/nightly/out/report.md >>"$GITHUB_STEP_SUMMARY"
