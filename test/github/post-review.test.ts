import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { postReview } from '../../src/github/post-review.ts';
import { connectTo } from '../rig/github/connect.ts';
import { faults, serveGitHub } from '../rig/github/server.ts';

const MARKER = '<!-- claude-runner review -->';
const commit = 'b'.repeat(40);
const statesOf = ({ reviews }) => reviews.map(({ state }) => state);

async function pullRequest(as = 'actions') {
  const standIn = serveGitHub({ as });
  standIn.addPull();
  const github = await connectTo(standIn);
  const post = (stance, body = stance) => postReview(github, { number: 1, commit, body, stance });
  return Object.assign(standIn, { post, said: github.said });
}

test.each(['actions', 'app', 'maintainer'])('%s blocks, withdraws and blocks again', async (as) => {
  await using pull = await pullRequest(as);
  const first = await pull.post('blocks', 'One');
  expect(first).toEqual({ as: 'review', url: expect.any(String), text: 'Posted a review that requests changes.' });
  expect((await pull.post('blocks', 'Two')).url).toBe(first.url);
  expect(pull.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED', body: `${MARKER}\n\nTwo`, commit_id: commit }]);

  expect((await pull.post('undecided')).text).toContain('still stands');
  expect(pull.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED', body: expect.stringContaining('still stands') }]);

  expect((await pull.post('clear')).text).toBe('Updated the review. Withdrew the request for changes.');
  expect(pull.reviews).toMatchObject([{ state: 'DISMISSED', body: `${MARKER}\n\nclear` }]);

  const again = await pull.post('blocks');
  expect(statesOf(pull)).toEqual(['DISMISSED', 'CHANGES_REQUESTED']);
  expect(pull.reviews[0].body).toEndWith(`See [the newer one](${again.url}).`);
  expect(pull.comments).toEqual([]);
});

test("its review is found pages back, and nobody else's marker counts", async () => {
  await using pull = await pullRequest();
  const forged = { number: 1, body: `${MARKER}\n\nForged` };
  for (let count = 0; count < 120; count++) pull.addReview({ ...forged, user: 'stranger' });
  const { url } = await pull.post('blocks');
  pull.addReview({ ...forged, user: 'other[bot]', state: 'CHANGES_REQUESTED' });
  pull.addReview({ number: 1, user: 'github-actions[bot]', body: `Another workflow quotes ${MARKER}` });
  pull.addReview({ ...forged, user: null });
  pull.addComment({ ...forged, user: 'maintainer' });
  const others = () => JSON.stringify([pull.reviews.toSpliced(120, 1), pull.comments]);
  const before = others();

  expect((await pull.post('clear')).url).toBe(url);
  expect(pull.reviews[120].state).toBe('DISMISSED');
  expect(others()).toBe(before);
});

test('a token that cannot ask who it is counts as that of Actions', async () => {
  await using pull = await pullRequest();
  await pull.post('blocks');
  pull.failNext('graphql/viewer', faults.error(403));
  await pull.post('clear');
  expect(statesOf(pull)).toEqual(['DISMISSED']);
});

test("on one's own pull request it keeps one comment", async () => {
  await using pull = await pullRequest('author');
  for (let count = 0; count < 110; count++) pull.addComment({ number: 1, user: 'stranger', body: MARKER });
  const posted = await pull.post('blocks');
  expect(posted).toMatchObject({ as: 'comment', text: expect.stringContaining('your own pull request') });
  expect(pull.comments[110].body).toMatch(/> A review that requests changes was refused.*\n\nblocks$/);
  expect((await pull.post('blocks')).url).toBe(posted.url);
  expect((await pull.post('clear')).url).toBe(posted.url);
  expect(pull.comments.slice(110)).toMatchObject([{ body: `${MARKER}\n\nclear` }]);
  expect(pull.reviews).toEqual([]);
});

test('a read-only token posts nothing, and names the permission', async () => {
  await using pull = await pullRequest('readOnly');
  expect(await pull.post('blocks')).toEqual({ as: 'nothing', text: expect.stringContaining('"pull-requests: write"') });
});

test('where branch rules refuse the dismissal, a comment says so until someone has done it', async () => {
  await using pull = await pullRequest();
  pull.restrictsDismissals = true;
  await pull.post('blocks');
  const posted = await pull.post('clear');
  expect(posted).toMatchObject({ as: 'comment', text: expect.stringContaining('someone has to dismiss it') });
  expect(pull.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED', body: expect.stringContaining(posted.url) }]);
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining('Branch protections') }]);

  pull.reviews[0].state = 'DISMISSED';
  await pull.post('clear');
  expect(pull.comments).toMatchObject([{ body: `${MARKER}\n\nclear` }]);
});

test.each([
  ['carried out', faults.errorAfterwards(), 1],
  ['carried out, with half an answer', faults.cutOff(), 1],
  ['not carried out', faults.error(), 2],
  ['held back by a rate limit', faults.secondaryLimit(0), 2],
])('a create that was %s gives one review', async (_, fault, sent) => {
  await using pull = await pullRequest();
  await pull.post('clear');
  pull.failNext('pulls/create-review', fault);
  expect((await pull.post('blocks')).url).toEndWith(`-${pull.reviews[1].id}`);
  expect(statesOf(pull)).toEqual(['COMMENTED', 'CHANGES_REQUESTED']);
  expect(pull.requests.filter(({ body }) => body?.event === 'REQUEST_CHANGES')).toHaveLength(sent);
});

test('an outage that lasts is an error, and no reason for a comment', async () => {
  await using pull = await pullRequest();
  pull.failNext('pulls/create-review', faults.error(), faults.error());
  await expect(pull.post('blocks')).rejects.toThrow('GitHub answered 502');
  expect([...pull.reviews, ...pull.comments]).toEqual([]);
});

test('a dismissal whose answer is lost counts as done', async () => {
  await using pull = await pullRequest();
  await pull.post('blocks');
  pull.failNext('pulls/dismiss-review', faults.errorAfterwards());
  expect((await pull.post('clear')).as).toBe('review');
});

test('an old review that cannot be shrunk fails nothing', async () => {
  await using pull = await pullRequest();
  await pull.post('clear');
  pull.failNext('pulls/update-review', faults.error(403));
  expect((await pull.post('blocks')).as).toBe('review');
  expect(pull.said).toEqual([expect.stringContaining('still has its old text')]);
});

test('a long text is cut, and still found again', async () => {
  await using pull = await pullRequest();
  await pull.post('blocks', '界'.repeat(70_000));
  await pull.post('blocks', 'a'.repeat(70_000));
  expect(pull.reviews).toMatchObject([{ body: expect.stringContaining('too long for GitHub') }]);
});

test('whatever came before, one post has the text, and nothing is approved', async () => {
  const stances = fc.array(fc.constantFrom('blocks', 'clear', 'undecided'), { minLength: 4, maxLength: 6 });
  const check = async (as, restrictsDismissals, sequence) => {
    await using pull = Object.assign(await pullRequest(as), { restrictsDismissals });
    let blocks = false;
    for (const [index, stance] of sequence.entries()) {
      await pull.post(stance, `Text ${index}`);
      const full = [...pull.reviews, ...pull.comments].filter(({ body }) => body.includes('Text'));
      expect(full).toMatchObject([{ body: expect.stringContaining(`Text ${index}`) }]);
      blocks = stance === 'blocks' || (blocks && (stance === 'undecided' || restrictsDismissals));
      const deciding = statesOf(pull).filter((state) => state !== 'COMMENTED' && state !== 'DISMISSED');
      expect(deciding).toEqual(blocks && as !== 'author' ? ['CHANGES_REQUESTED'] : []);
    }
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom('actions', 'author'), fc.boolean(), stances, check), {
    seed: 1,
    numRuns: 30,
  });
});
