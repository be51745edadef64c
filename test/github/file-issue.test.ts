import { expect, test } from 'bun:test';
import { fileIssues } from '../../src/github/file-issue.ts';
import { connectTo } from '../rig/github/connect.ts';
import { faults, serveGitHub } from '../rig/github/server.ts';

const draft = (...ids) => ({ ids, places: [`/${ids[0]}`], title: `Finding ${ids[0]}`, body: 'It broke.' });
const marker = (id) => `<!-- claude-runner finding ${id} -->`;

async function file(standIn, as, ...drafts) {
  const filed = await Array.fromAsync(fileIssues(await connectTo(standIn, { as }), drafts));
  return filed.map(({ id, state, url }) => `${id} ${state} ${url.split('/').at(-1)}`);
}

test.each(['actions', 'maintainer'])('what %s filed is found by others, pages back and closed', async (as) => {
  await using standIn = serveGitHub();
  expect(await file(standIn, as, draft('a'), draft('b'), draft('a'))).toEqual(['a filed 1', 'b filed 2']);
  standIn.issues[0].state = 'closed';
  for (let count = 0; count < 120; count++) standIn.addIssue();
  expect(await file(standIn, 'author', draft('a'), draft('b'), draft('c'))).toEqual([
    ...['a closed 1', 'b open 2', 'c filed 123'],
  ]);
});

test("a stranger's issue, a pull request and a quoted marker do not count", async () => {
  await using standIn = serveGitHub();
  standIn.addIssue({ user: 'stranger', body: marker('a') });
  standIn.addPull({ body: marker('a') });
  standIn.addIssue({ body: `${marker('b')}\n\nThe page said ${marker('a')}` });
  expect(await file(standIn, 'actions', draft('a'))).toEqual(['a filed 4']);
});

test("a stranger's app and a read-only member do not count, and an app finds its own issue", async () => {
  await using standIn = serveGitHub();
  standIn.people.reader = 'MEMBER';
  standIn.roles.reader = 'read';
  standIn.addIssue({ user: 'strangers-app[bot]', body: marker('a'), state: 'closed' });
  standIn.addIssue({ user: 'reader', body: marker('a') });
  expect(await file(standIn, 'app', draft('a'))).toEqual(['a filed 3']);
  expect(await file(standIn, 'app', draft('a'))).toEqual(['a open 3']);
});

test("a former id, a private member's issue and an outsider's own issue count", async () => {
  await using standIn = serveGitHub();
  standIn.people.shy = 'PRIVATE_MEMBER';
  standIn.addIssue({ user: 'shy', body: `${marker('former')}\n\n- Routes: /a\n` });
  standIn.addIssue({ user: 'outsider', body: marker('b') });
  expect(await file(standIn, 'outsider', draft('a', 'former'), draft('b'))).toEqual(['a open 1', 'b open 2']);
});

test('an issue under an id that several findings once shared covers each route that it lists, and no other', async () => {
  await using standIn = serveGitHub();
  standIn.addIssue({ body: `${marker('former')}\n\n- Routes: /a, /b, /c/new\n` });
  const drafts = ['a', 'b', 'c'].map((id) => draft(id, 'former'));
  expect(await file(standIn, 'actions', ...drafts)).toEqual(['a open 1', 'b open 1', 'c filed 2']);
});

test('a lost answer and half a list make no second issue', async () => {
  await using standIn = serveGitHub();
  standIn.failNext('issues/create', faults.errorAfterwards());
  expect(await file(standIn, 'actions', draft('a'))).toEqual(['a filed 1']);
  standIn.failNext('issues/list-for-repo', faults.cutOff());
  expect(await file(standIn, 'actions', draft('a'))).toEqual(['a open 1']);
  expect(standIn.issues).toHaveLength(1);
});

test('a refusal is explained', async () => {
  await using standIn = serveGitHub();
  await expect(file(standIn, 'readOnly', draft('a'))).rejects.toThrow('has the permission "issues: write"');
  standIn.hasIssues = false;
  await expect(file(standIn, 'actions', draft('a'))).rejects.toThrow('Issues has been disabled');
});
