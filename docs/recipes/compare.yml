# Runs the app before and after each pull request, and fails if it behaves differently. It needs no baseline and no claude.
# Both versions are set up by devServer.setup, so put your build there.
name: Compare
on: pull_request
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # for the merge base
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
      - run: bun install --frozen-lockfile
      - run: bunx --no-install claude-runner compare --base "origin/$GITHUB_BASE_REF"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: comparison
          path: .runner/compare
          include-hidden-files: true
