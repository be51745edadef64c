# Reviews a pull request each time it gets the label `review`. Needs review.yml and baseline.yml.
name: Review on a label
on:
  pull_request:
    types: [labeled]
permissions: { actions: read, contents: read, issues: read, pull-requests: write }
jobs:
  review:
    if: github.event.label.name == 'review'
    uses: ./.github/workflows/review.yml
    with:
      pr: ${{ github.event.pull_request.number }}
      sha: ${{ github.event.pull_request.head.sha }}
    secrets: inherit
