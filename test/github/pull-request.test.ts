import { expect, test } from 'bun:test';
import { issuesNamedIn, readPullRequest } from '../../src/github/pull-request.ts';
import { connectTo } from '../rig/github/connect.ts';
import { faults, serveGitHub } from '../rig/github/server.ts';

test.each([
  ['See #1, and fixes #2. Closes: acme/shop#3, #1', [2, 3, 1]],
  ['GH-4, (#5) and resolved https://github.test/ACME/shop/issues/6#issuecomment-7', [6, 4, 5]],
  ['other/shop#1 not-acme/shop#2 https://github.test/acme/shop2/issues/3 https://else.test/acme/shop/issues/4', []],
  ['#12ab &#38; page#3 #0 #12345678901', []],
  ['<!-- Fixes #1 --> `#2`\n```\n#3\n```\n#4', [4]],
])('%j names %j', (text, numbers) => {
  expect(issuesNamedIn(text, { name: 'acme/shop', url: 'https://github.test/acme/shop' })).toEqual(numbers);
});

test('a pull request comes with the issues that can be read', async () => {
  await using standIn = serveGitHub();
  standIn.addIssue({ title: 'Background', user: 'stranger' });
  standIn.addIssue({ title: 'Add a discount', body: 'Ten percent.' });
  standIn.addPull();
  standIn.addIssue({ isDeleted: true });
  standIn.addPull({ title: 'Discounts (#1)', body: 'After #3, #4, #5 and #99. Fixes #2' });
  const github = await connectTo(standIn);

  expect(await readPullRequest(github, 5)).toMatchObject({
    ...{ number: 5, url: `${standIn.url}/pull/5` },
    ...{ baseRef: 'main', baseCommit: 'a'.repeat(40), headCommit: 'b'.repeat(40) },
    unreadIssues: [],
    linkedIssues: [
      { number: 2, title: 'Add a discount', body: 'Ten percent.' },
      { number: 1, body: '' },
    ],
  });
  expect(github.said).toEqual([expect.stringMatching(/#4 is left out.*deleted/), expect.stringMatching(/#99 is left/)]);
});

test('at most five issues are read, and at most twenty numbers looked up', async () => {
  await using standIn = serveGitHub();
  const numbers = (from) => Array.from({ length: 50 }, (_, index) => `#${from + index}`).join(' ');
  for (let count = 0; count < 7; count++) standIn.addIssue();
  standIn.addPull({ body: `${numbers(1)} closes #7` });
  standIn.addPull({ body: numbers(100) });
  const github = await connectTo(standIn);
  expect((await readPullRequest(github, 8)).linkedIssues.map(({ number }) => number)).toEqual([7, 1, 2, 3, 4]);
  await readPullRequest(github, 9);
  expect(standIn.requests.filter(({ operation }) => operation === 'issues/get')).toHaveLength(25);
});

test('too few rights and an outage lose only the issues', async () => {
  await using standIn = serveGitHub({ as: 'noIssues' });
  standIn.addIssue();
  standIn.addPull({ body: 'Fixes #1' });
  const github = await connectTo(standIn);
  expect(await readPullRequest(github, 2)).toMatchObject({ linkedIssues: [], unreadIssues: [1] });
  expect(github.said).toEqual([expect.stringContaining('has the permission "issues: read"')]);
  standIn.failNext('issues/get', ...Array(4).fill(faults.error()));
  expect(await readPullRequest(github, 2)).toMatchObject({ linkedIssues: [], unreadIssues: [1] });
});

test('a wrong number is explained', async () => {
  await using standIn = serveGitHub();
  standIn.addIssue();
  standIn.addPull();
  const github = await connectTo(standIn);
  await expect(readPullRequest(github, 1)).rejects.toThrow('acme/shop has no pull request #1');
});
