# Reviews a pull request when someone with write access comments `/review`, or `/review fresh` for new criteria.
# It works once it is on the default branch. Needs review.yml and baseline.yml.
name: Review on a comment
on:
  issue_comment:
    types: [created]
permissions: { pull-requests: read }
jobs:
  find:
    if: github.event.issue.pull_request && startsWith(github.event.comment.body, '/review')
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      repo: ${{ steps.pull.outputs.repo }}
      sha: ${{ steps.pull.outputs.sha }}
      fresh: ${{ steps.pull.outputs.fresh }}
    steps:
      - id: pull
        uses: actions/github-script@v8
        with:
          script: |
            const { comment, issue } = context.payload;
            const command = comment.body.trim();
            if (command !== '/review' && command !== '/review fresh') return;
            const username = comment.user.login;
            const { data: access } = await github.rest.repos.getCollaboratorPermissionLevel({ ...context.repo, username });
            if (!['admin', 'write'].includes(access.permission)) return core.notice('/review needs write access.');
            const { data: pull } = await github.rest.pulls.get({ ...context.repo, pull_number: issue.number });
            core.setOutput('repo', pull.head.repo?.full_name);
            core.setOutput('sha', pull.head.sha);
            core.setOutput('fresh', command === '/review fresh');
  review:
    needs: find
    if: needs.find.outputs.repo == github.repository # never a fork
    permissions: { actions: read, contents: read, issues: read, pull-requests: write }
    uses: ./.github/workflows/review.yml
    with:
      pr: ${{ github.event.issue.number }}
      sha: ${{ needs.find.outputs.sha }}
      fresh: ${{ needs.find.outputs.fresh == 'true' }}
    secrets: inherit
