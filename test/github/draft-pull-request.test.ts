import { expect, test } from 'bun:test';
import { openDraftPullRequest } from '../../src/github/draft-pull-request.ts';
import { gitIn } from '../rig/git.ts';
import { connectTo } from '../rig/github/connect.ts';
import { faults, serveGitHub } from '../rig/github/server.ts';
import { Project } from '../rig/project.ts';

const BRANCH = 'claude-runner/fix-cart';

function serveWithBranch(options = {}) {
  const standIn = serveGitHub(options);
  Object.assign(standIn.branches, { [BRANCH]: 'b'.repeat(40), develop: 'c'.repeat(40) });
  return standIn;
}

async function open(standIn, fields = {}) {
  const draft = { branch: BRANCH, title: 'Mend the cart', body: 'It broke.', ...fields };
  return openDraftPullRequest(await connectTo(standIn), draft);
}

test.each([
  [undefined, 'develop'],
  ['main', 'main'],
])('with the base %p, a draft is opened against %s', async (base, baseRef) => {
  await using standIn = serveWithBranch();
  standIn.defaultBranch = 'develop';
  expect(await open(standIn, { base })).toBe(`${standIn.url}/pull/1`);
  expect(standIn.pulls).toMatchObject([
    {
      title: 'Mend the cart',
      body: expect.stringMatching(/It broke\.$/),
      pull: { baseRef, headRef: BRANCH, isDraft: true },
    },
  ]);
});

test('the open pull request of the branch gets the new text, and keeps the rest', async () => {
  await using standIn = serveWithBranch();
  standIn.addPull({ headRef: BRANCH, baseRef: 'develop' });
  expect(await open(standIn)).toBe(`${standIn.url}/pull/1`);
  expect(standIn.pulls).toMatchObject([
    {
      title: 'Mend the cart',
      body: expect.stringContaining('It broke.'),
      pull: { baseRef: 'develop', isDraft: false },
    },
  ]);
});

test('a closed pull request, and those of other branches and of forks, are left alone', async () => {
  await using standIn = serveWithBranch();
  standIn.addPull({ headRef: BRANCH, state: 'closed' });
  standIn.addPull({ headRef: `${BRANCH}-2` });
  standIn.addPull({ headRef: BRANCH, headRepository: 'stranger/shop' });
  standIn.addPull({ headRef: BRANCH, headRepository: 'acme/shop-fork' });
  expect(await open(standIn)).toBe(`${standIn.url}/pull/5`);
  expect(standIn.pulls.map(({ title }) => title)).toEqual([...Array(4).fill('A change'), 'Mend the cart']);
});

const emptyList = () => ({ status: 200, body: [] });

test.each([
  ['an outage', faults.error(), []],
  ['a lost answer', faults.errorAfterwards(), []],
  ['half an answer', faults.cutOff(), []],
  ['a lost answer and a list that lags behind', faults.errorAfterwards(), [emptyList, emptyList]],
])('after %s there is one pull request', async (_, fault, lists) => {
  await using standIn = serveWithBranch();
  standIn.failNext('pulls/create', fault);
  standIn.failNext('pulls/list', ...lists);
  expect(await open(standIn)).toBe(`${standIn.url}/pull/1`);
  expect(standIn.pulls).toHaveLength(1);
});

test('a long title and a long body are cut, when it is opened and when it is updated', async () => {
  await using standIn = serveWithBranch();
  for (const letter of ['界', '😀']) {
    await open(standIn, {
      title: `A\n${letter.repeat(300)}`,
      body: `\`\`\`diff\n${`+${letter}\n`.repeat(40_000)}\`\`\``,
    });
    expect(standIn.pulls[0].title).toMatch(new RegExp(`^A ${letter}.*…$`));
    expect(standIn.pulls[0].body).toEndWith('```\n\n_The rest is left out, as it is too long for GitHub._');
  }
});

test.each([
  ['a base that is not there', { draft: { base: 'local' } }, 'no branch local for the pull request to merge into'],
  ['a branch that is not there', { draft: { branch: 'local' } }, 'no branch local. Check that it was pushed'],
  ['a branch with nothing new', { draft: { base: BRANCH } }, 'No commits between'],
  [
    'a plan without drafts',
    { settings: { hasDrafts: false } },
    `yourself at https://github.test/acme/shop/compare/main...${BRANCH}`,
  ],
  ['the setting for Actions', { settings: { letsActionsOpenPulls: false } }, 'turn on "Allow GitHub Actions to create'],
  ['a token that cannot write', { as: 'readOnly' }, 'the permission "pull-requests: write"'],
  ['a token that cannot read branches', { as: 'noContents' }, 'the permission "contents: read"'],
])('%s is explained, and nothing is opened', async (_, { as, settings, draft }, words) => {
  await using standIn = Object.assign(serveWithBranch({ as }), settings);
  await expect(open(standIn, draft)).rejects.toMatchObject({
    name: 'SetupError',
    message: expect.stringContaining(words),
  });
  expect(standIn.pulls).toEqual([]);
});

test('a branch counts once git has pushed it', async () => {
  await using project = new Project();
  const git = gitIn(project.dir);
  git('init', '--initial-branch', 'main');
  git('init', '--bare', 'hub.git');
  git('commit', '--allow-empty', '--message', 'Start');
  git('push', 'hub.git', 'main');
  git('switch', '--create', BRANCH);
  git('commit', '--allow-empty', '--message', 'Mend the cart');
  await using standIn = serveGitHub({ gitDir: project.path('hub.git') });
  await expect(open(standIn)).rejects.toThrow('Check that it was pushed');
  git('push', 'hub.git', BRANCH);
  await open(standIn);
  expect(standIn.pulls[0].pull.headCommit).toBe(git('rev-parse', 'HEAD'));
});
