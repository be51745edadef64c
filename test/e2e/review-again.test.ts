// What one review of a pull request leaves for the next.
import { expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { call } from '../rig/claude/flow-models.ts';
import { sees } from '../rig/flow-project.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { byTask, reviewProject } from '../rig/review-project.ts';

const [DONE, MISSING] = ['<h1>Done</h1>', '<h1>Missing</h1>'];

/** Each name gets a criterion: its page says "Done". */
function openPull(project, github, names: string[]) {
  for (const name of names)
    project.writeCriterion(name, [{ goto: `/${name}` }, sees('Done', { timeout: 200 })], { source: 'proved' });
  const { number } = github.addPull({ baseCommit: project.base, headCommit: project.branch() });
  return {
    review: (options) => project.reviewPull(github, number, { criteria: project.path('criteria'), ...options }),
    plan: () => project.start(['review', '--pr', `${number}`, '--plan'], { env: github.env }).done,
  };
}

test('a request for changes is withdrawn once nothing blocks, also if an unposted review saw that first', async () => {
  const pages = { '/a': MISSING, '/b': MISSING };
  await using project = reviewProject({ isSignedIn: true, pages, config: { routes: {} } });
  await using github = serveGitHub({ gitDir: project.dir });
  project.write('criteria/size.question.md', '# Large orders\n\nFrom what size?\n');
  const { review } = openPull(project, github, ['a', 'b']);
  await review({ post: true });
  expect(github.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED' }]);

  pages['/a'] = DONE;
  rmSync(project.path('criteria/b.flow.yaml'));
  await review();
  expect(project.review().notes).toContain('A criterion that was not met in the last review has been removed: b');
  expect(await review({ post: true })).toBe('incomplete');
  expect(github.reviews).toMatchObject([{ state: 'DISMISSED' }]);
});

test('what blocked an unfinished review stays open until it is checked again', async () => {
  const pages = { '/a': MISSING, '/b': DONE, '/c': DONE };
  await using project = reviewProject({ isSignedIn: true, pages, config: { routes: {}, workers: 1 } });
  await using github = serveGitHub({ gitDir: project.dir });
  const { review } = openPull(project, github, ['a', 'b', 'c']);
  const stopping = (page: string) => () => {
    project.write('.runner/.stop', '');
    return page;
  };
  await review({ post: true });

  Object.assign(pages, { '/a': DONE, '/b': stopping(MISSING) });
  await review({ post: true });
  expect(project.statuses()).toEqual({ a: 'met', b: 'not-met', c: 'unchecked' });

  // Other criteria make it a new review, which finishes.
  rmSync(project.path('criteria/b.flow.yaml'));
  project.write('criteria/b.question.md', '# b\n\nIs it needed?\n');
  expect(await review({ post: true })).toBe('incomplete');
  expect(project.review().sinceLastReview).toEqual({ fixed: ['a'], stillOpen: ['b'] });
  expect(github.reviews).toMatchObject([{ state: 'CHANGES_REQUESTED' }]);
});

test("a pull request gets its branch's criteria once, also after a review with criteria of the user's", async () => {
  const lists = { name: 'lists', title: 'It lists', as: 'clerk', start: '/orders', items: ['Expect: Globex.'] };
  const model = byTask({ derive: ({ index }) => call('finish', { criteria: index === 0 ? [lists] : [] }) });
  await using project = reviewProject({ isSignedIn: true, model, pages: { '/a': DONE }, config: { routes: {} } });
  await using github = serveGitHub({ gitDir: project.dir });
  const { review, plan } = openPull(project, github, ['a']);
  await review();
  await project.run('review', '--plan');

  expect(await plan()).toMatchObject({
    stdout: expect.stringContaining('Globex'),
    stderr: expect.stringContaining('copied to .runner/review/criteria/pr-1'),
  });
  const file = '.runner/review/criteria/pr-1/lists.flow.md';
  project.write(file, project.read(file).replace('Globex', 'Initech'));
  const { stdout, stderr } = await plan();
  expect([stdout.includes('Initech'), stderr.includes('copied')]).toEqual([true, false]);
});
