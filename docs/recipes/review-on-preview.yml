# Reviews each preview deployment. List the preview's origin in testData. Needs review.yml and baseline.yml.
# Change `preview` if your host gives the environment another name. Do not let your host deploy forks.
name: Review the preview
on: deployment_status
permissions: { pull-requests: read }
jobs:
  find:
    if: >-
      github.event.deployment_status.state == 'success' && github.event.deployment_status.environment_url &&
      startsWith(github.event.deployment.environment, 'preview')
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      repo: ${{ steps.pull.outputs.repo }}
      sha: ${{ steps.pull.outputs.sha }}
      pr: ${{ steps.pull.outputs.pr }}
    steps:
      - id: pull
        uses: actions/github-script@v8
        with:
          script: |
            const open = await github.paginate(github.rest.pulls.list, { ...context.repo, state: 'open' });
            const pulls = open.filter(({ head }) => head.sha === context.payload.deployment.sha);
            // Anyone can open a pull request for the same commit from a fork.
            const pull = pulls.find(({ head, base }) => head.repo?.id === base.repo.id);
            if (!pull) return core.notice('No open pull request from this repository is at the deployed commit.');
            core.setOutput('repo', pull.head.repo.full_name);
            core.setOutput('sha', pull.head.sha);
            core.setOutput('pr', pull.number);
  review:
    needs: find
    if: needs.find.outputs.repo == github.repository # never a fork
    permissions: { actions: read, contents: read, issues: read, pull-requests: write }
    uses: ./.github/workflows/review.yml
    with:
      pr: ${{ needs.find.outputs.pr }}
      sha: ${{ needs.find.outputs.sha }}
      url: ${{ github.event.deployment_status.environment_url }}
    secrets: inherit
