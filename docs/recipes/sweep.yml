# Sweeps each pull request, and fails only on errors that main does not have.
# Pushes to main cache the baseline and the snapshots.
name: Sweep
on:
  pull_request:
  push:
    branches: [main]
jobs:
  sweep:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: oven-sh/setup-bun@v2
      - run: bun install --frozen-lockfile && bun run build
      - uses: actions/cache/restore@v4
        with:
          path: baseline.json
          key: sweep-${{ github.sha }}
          restore-keys: sweep-
      - uses: actions/cache/restore@v4
        with:
          path: .runner/snapshots
          key: snapshots-${{ github.sha }}
          restore-keys: snapshots-
      - run: |
          if [ -f baseline.json ]; then set -- --baseline baseline.json --fail-on new; fi
          bunx --no-install claude-runner "$@"
      - if: ${{ !cancelled() && github.event_name == 'push' }}
        run: |
          cp .runner/summary.json baseline.json
          bunx --no-install claude-runner approve --all # what is on main is what the next sweep expects
      - if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: actions/cache/save@v4
        with:
          path: baseline.json
          key: sweep-${{ github.sha }}
      - if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: actions/cache/save@v4
        with:
          path: .runner/snapshots
          key: snapshots-${{ github.sha }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: .runner/report.html
          include-hidden-files: true
