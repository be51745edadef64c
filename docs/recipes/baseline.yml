# Sweeps each push to main. review.yml compares a branch with the sweep of its merge base.
name: Baseline
on:
  push:
    branches: [main]
permissions: { contents: read }
jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
      - run: bun install --frozen-lockfile && bun run build
      - uses: actions/cache/restore@v4
        with:
          path: .runner/snapshots
          key: snapshots-${{ github.sha }}
          restore-keys: snapshots-
      - run: bunx --no-install claude-runner || [ $? -eq 1 ] # a sweep with failures is still a baseline
      - run: bunx --no-install claude-runner approve --all # what is on main is what the next sweep expects
      - uses: actions/cache/save@v4
        with:
          path: .runner/snapshots
          key: snapshots-${{ github.sha }}
      - uses: actions/upload-artifact@v4
        with:
          name: baseline-${{ github.sha }}
          path: |
            .runner/summary.json
            .runner/snapshots
          include-hidden-files: true
          overwrite: true
