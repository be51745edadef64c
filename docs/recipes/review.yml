# Reviews one commit. The review-on-*.yml workflows call it.
# It runs that commit's code with your secrets, so a caller must keep forks out, or run on pull_request.
# The baseline and the criteria are artifacts, because a comment's run cannot read a pull request's caches.
name: Review a commit
on:
  workflow_call:
    inputs:
      pr: { type: string, required: true }
      sha: { type: string, required: true }
      url: { type: string, default: "" }
      fresh: { type: boolean, default: false }
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    concurrency: review-pr-${{ inputs.pr }}
    env:
      PR: ${{ inputs.pr }}
      SHA: ${{ inputs.sha }}
    steps:
      - name: Find the runs that left the baseline and the criteria
        id: earlier
        uses: actions/github-script@v8
        with:
          script: |
            const { PR, SHA } = process.env;
            const { data: pull } = await github.rest.pulls.get({ ...context.repo, pull_number: PR });
            const basehead = `${pull.base.sha}...${SHA}`;
            const { data: diff } = await github.rest.repos.compareCommitsWithBasehead({ ...context.repo, basehead });
            const base = diff.merge_base_commit.sha;
            core.setOutput('base', base);
            core.setOutput('baseline', await newestRunWith(`baseline-${base}`));
            core.setOutput('criteria', await newestRunWith(`criteria-pr-${PR}`));

            async function newestRunWith(name) {
              const all = await github.paginate(github.rest.actions.listArtifactsForRepo, { ...context.repo, name });
              all.sort((a, b) => b.created_at.localeCompare(a.created_at));
              for (const { workflow_run } of all.filter((one) => !one.expired)) {
                const { data: run } = await github.rest.actions.getWorkflowRun({ ...context.repo, run_id: workflow_run.id });
                // A fork's run can upload an artifact of any name.
                const expected = ['push', 'pull_request', 'issue_comment', 'deployment_status'].includes(run.event);
                if (expected && run.head_repository?.id === run.repository.id) return run.id;
              }
            }
      - uses: actions/checkout@v4
        with:
          ref: ${{ inputs.sha }}
          fetch-depth: 0 # for the merge base
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
      - run: bun install --frozen-lockfile
      - run: npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code
      - if: ${{ !inputs.url }}
        run: bun run build
      - if: steps.earlier.outputs.baseline
        uses: actions/download-artifact@v4
        with:
          name: baseline-${{ steps.earlier.outputs.base }}
          path: ${{ runner.temp }}/baseline
          run-id: ${{ steps.earlier.outputs.baseline }}
          github-token: ${{ github.token }}
      - if: steps.earlier.outputs.criteria
        uses: actions/download-artifact@v4
        with:
          name: criteria-pr-${{ inputs.pr }}
          path: .runner/review/criteria/pr-${{ inputs.pr }}
          run-id: ${{ steps.earlier.outputs.criteria }}
          github-token: ${{ github.token }}
      - name: Review
        timeout-minutes: 35 # before the job's limit, so that the criteria are still saved
        run: |
          baseline="$RUNNER_TEMP/baseline/summary.json"
          snapshots="$RUNNER_TEMP/baseline/snapshots"
          if [ -d "$snapshots" ]; then mkdir -p .runner && cp -r "$snapshots" .runner/; fi
          set -- --pr "$PR" --post
          if [ -f "$baseline" ]; then set -- "$@" --baseline "$baseline"; fi
          if [ -n "$PREVIEW_URL" ]; then set -- "$@" --url "$PREVIEW_URL"; fi
          if [ "$FRESH" = true ]; then set -- "$@" --fresh; fi
          bunx --no-install claude-runner review "$@"
        env:
          FRESH: ${{ inputs.fresh }}
          PREVIEW_URL: ${{ inputs.url }}
          GITHUB_TOKEN: ${{ github.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CLAUDE_CODE_OAUTH_TOKEN: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}
          PREVIEW_SECRET: ${{ secrets.PREVIEW_SECRET }}
          SMTP_PASS: ${{ secrets.SMTP_PASS }}
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: criteria-pr-${{ inputs.pr }}
          path: .runner/review/criteria/pr-${{ inputs.pr }}
          include-hidden-files: true
          if-no-files-found: ignore
          overwrite: true
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: review
          path: .runner/review
          include-hidden-files: true
          overwrite: true
