name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each run goes on from the state that the last one saved.
concurrency: nightly

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:bookworm
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6]
    steps:
      - run: apt-get update -qq && apt-get install -qq --yes git zstd
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - uses: actions/cache/restore@v4
        with:
          path: build/nightly/state
          key: state-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: state-${{ matrix.shard }}-
      - run: ci/nightly --minutes=60 --shard=${{ matrix.shard }}/${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: build/nightly/state
          key: state-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          overwrite: true
          path: |
            build/nightly/out/shard-*.json
            build/nightly/state/fuzz-*/findings

  merge:
    needs: shard
    # A shard that died must fail the run here, and not just skip this job.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:bookworm
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -qq --yes git zstd
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - uses: actions/cache/restore@v4
        with:
          path: build/nightly/state/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: build/nightly
      - run: ci/nightly --merge
      - if: ${{ !cancelled() && hashFiles('build/nightly/out/report.md') != '' }}
        run: cat build/nightly/out/report.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: build/nightly/state/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          overwrite: true
          path: |
            build/nightly/out/report.*
            build/nightly/state/fuzz-*/findings
