# Sweeps a large app on four machines, and merges the results. Keep sweep.yml for pushes: it caches the snapshots.
name: Sweep in shards
on: pull_request
jobs:
  sweep:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: oven-sh/setup-bun@v2
      - run: bun install --frozen-lockfile && bun run build
      - uses: actions/cache/restore@v4
        with:
          path: .runner/snapshots
          key: snapshots-${{ github.sha }}
          restore-keys: snapshots-
      - run: bunx --no-install claude-runner --shard ${{ matrix.shard }}/4
        continue-on-error: true # the merge gives the verdict
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            .runner/events.jsonl
            .runner/artifacts
          include-hidden-files: true
  merge:
    needs: sweep
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: oven-sh/setup-bun@v2
      - run: bun install --frozen-lockfile
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: bunx --no-install claude-runner merge shards/*
