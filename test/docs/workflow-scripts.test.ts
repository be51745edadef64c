// The scripts inside the review recipes decide whose code runs. Here they run as written.
import { describe, expect, test } from 'bun:test';
import { workflowNamed } from '../rig/workflows.ts';

const AsyncFunction = (async () => {}).constructor;
const OURS = { id: 1, full_name: 'acme/shop' };
const FORK = { id: 2, full_name: 'stranger/shop' };
const pullFrom = (repo, number = 7, sha = 'head') => ({
  number,
  head: { repo, sha },
  base: { repo: OURS, sha: 'tip' },
});

/** Runs a workflow's `actions/github-script` step against a stand-in for its API client, and returns its outputs. */
async function outputsOf(file, { payload = {}, pulls = [pullFrom(OURS)], permissions = {}, artifacts = [] }) {
  const answer = (dataOf) => async (request) => ({ data: dataOf(request) });
  const github = {
    paginate: async (method, request) => (await method(request)).data,
    rest: {
      actions: {
        listArtifactsForRepo: answer(({ name }) => artifacts.filter((one) => one.name === name)),
        getWorkflowRun: answer(({ run_id }) =>
          artifacts.map((one) => one.workflow_run).find(({ id }) => id === run_id),
        ),
      },
      pulls: {
        list: answer(() => pulls),
        get: answer(({ pull_number }) => pulls.find(({ number }) => number === Number(pull_number))),
      },
      repos: {
        getCollaboratorPermissionLevel: answer(({ username }) => ({ permission: permissions[username] })),
        compareCommitsWithBasehead: answer(
          ({ basehead }) => ({ 'tip...head': { merge_base_commit: { sha: 'base' } } })[basehead],
        ),
      },
    },
  };
  const outputs = {};
  const core = { notice() {}, setOutput: (name, value) => Object.assign(outputs, { [name]: `${value ?? ''}` }) };
  const [job] = Object.values(workflowNamed(file).jobs);
  const script = new AsyncFunction('github', 'context', 'core', 'process', job.steps[0].with.script);
  await script(github, { repo: { owner: 'acme', repo: 'shop' }, payload }, core, { env: { PR: '7', SHA: 'head' } });
  return outputs;
}

describe('a comment', () => {
  const comment = (body, permission, repo = OURS) =>
    outputsOf('review-on-comment.yml', {
      payload: { comment: { body, user: { login: 'kim' } }, issue: { number: 7 } },
      permissions: { kim: permission },
      pulls: [pullFrom(repo)],
    });

  test('from someone with write access names the head commit', async () => {
    expect(await comment('/review', 'write')).toEqual({ repo: 'acme/shop', sha: 'head', fresh: 'false' });
    expect(await comment('/review fresh\r\n', 'admin')).toEqual({ repo: 'acme/shop', sha: 'head', fresh: 'true' });
  });

  test.each([
    ['/review', 'read'],
    ['/review', 'none'],
    ['/reviewed, thanks', 'admin'],
  ])('"%s" with the permission %s starts nothing', async (body, permission) => {
    expect(await comment(body, permission)).toEqual({});
  });

  test('on a fork, or on a deleted fork, does not name this repository', async () => {
    expect((await comment('/review', 'admin', FORK)).repo).toBe('stranger/shop');
    expect((await comment('/review', 'admin', null)).repo).toBe('');
  });
});

describe('a preview', () => {
  const deploy = (...pulls) => outputsOf('review-on-preview.yml', { payload: { deployment: { sha: 'head' } }, pulls });

  test("is matched to this repository's pull request at the deployed commit", async () => {
    const outputs = await deploy(pullFrom(FORK, 9), pullFrom(OURS, 8, 'other'), pullFrom(OURS, 7));
    expect(outputs).toEqual({ repo: 'acme/shop', sha: 'head', pr: '7' });
  });

  test('of a fork, or of a commit that is no longer the head, starts nothing', async () => {
    expect(await deploy(pullFrom(FORK), pullFrom(null), pullFrom(OURS, 8, 'newer'))).toEqual({});
  });
});

test("a review takes the merge base's baseline and the newest criteria, and nothing that a fork uploaded", async () => {
  const artifact = (name, id, { repo = OURS, event = 'push', expired = false } = {}) => ({
    name,
    expired,
    created_at: `2026-01-0${id}T00:00:00Z`,
    workflow_run: { id, event, repository: OURS, head_repository: repo },
  });
  const unusable = [
    artifact('baseline-tip', 4),
    artifact('baseline-base', 5, { repo: FORK, event: 'pull_request' }),
    artifact('criteria-pr-7', 6, { repo: FORK, event: 'pull_request' }),
    artifact('criteria-pr-7', 7, { expired: true }),
    artifact('criteria-pr-7', 8, { event: 'pull_request_review' }),
  ];
  const artifacts = [
    ...unusable,
    artifact('baseline-base', 1),
    artifact('criteria-pr-7', 2),
    artifact('criteria-pr-7', 3),
  ];
  expect(await outputsOf('review.yml', { artifacts })).toEqual({ base: 'base', baseline: '1', criteria: '3' });
  expect(await outputsOf('review.yml', { artifacts: unusable })).toEqual({ base: 'base', baseline: '', criteria: '' });
});
