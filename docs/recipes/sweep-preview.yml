# Sweeps each preview deployment of your own branches. Keep sweep.yml for pushes: it caches the snapshots.
# Change `preview` if your host gives the environment another name.
name: Sweep the preview
on: deployment_status
permissions: { contents: read }
jobs:
  find:
    if: >-
      github.event.deployment_status.state == 'success' && github.event.deployment_status.environment_url &&
      startsWith(github.event.deployment.environment, 'preview')
    runs-on: ubuntu-latest
    outputs:
      repo: ${{ steps.branch.outputs.repo }}
      sha: ${{ github.event.deployment.sha }}
    steps:
      - id: branch
        uses: actions/github-script@v8
        with:
          script: |
            const commit = { ...context.repo, commit_sha: context.payload.deployment.sha };
            const { data: branches } = await github.rest.repos.listBranchesForHeadCommit(commit);
            if (branches.length > 0) core.setOutput('repo', context.payload.repository.full_name);
  sweep:
    needs: find
    if: needs.find.outputs.repo == github.repository # never a fork
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ needs.find.outputs.sha }}
      - uses: oven-sh/setup-bun@v2
      - run: bun install --frozen-lockfile
      - uses: actions/cache/restore@v4
        with:
          path: .runner/snapshots
          key: snapshots-${{ github.sha }}
          restore-keys: snapshots-
      - run: bunx --no-install claude-runner --url "$PREVIEW_URL"
        env:
          PREVIEW_URL: ${{ github.event.deployment_status.environment_url }}
          PREVIEW_SECRET: ${{ secrets.PREVIEW_SECRET }}
