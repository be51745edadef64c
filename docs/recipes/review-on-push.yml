# Reviews every push to a pull request. Needs review.yml and baseline.yml.
name: Review
on: pull_request
permissions: { actions: read, contents: read, issues: read, pull-requests: write }
jobs:
  review:
    uses: ./.github/workflows/review.yml
    with:
      pr: ${{ github.event.pull_request.number }}
      sha: ${{ github.event.pull_request.head.sha }}
    secrets: inherit
