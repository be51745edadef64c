// The real claude binary learns the shop, with a scripted model.
import { expect, test } from 'bun:test';
import { redirect } from '../rig/app.ts';
import { call, refOf } from '../rig/claude/flow-models.ts';
import { ORDER } from '../rig/flow-project.ts';
import { reviewProject } from '../rig/review-project.ts';
import { REGULARS } from '../rig/shop.ts';

const screen = (name: string, text: string, files = []) => ({ section: 'screens', name, as: 'clerk', text, files });
const tip = (name: string, text: string) => ({ section: 'tips', name, text });
const order = { name: 'order', title: 'Order', as: 'clerk', start: '/orders?q={unique}', items: ORDER.items };

test('learn writes only what exists and changes no data; a second run sees only the diff, and keeps edits', async () => {
  async function* first() {
    const page = yield* call('open', { route: '/orders', as: 'clerk' });
    expect(yield* call('press', refOf(page, 'button "Start over"'))).toContain('were blocked');
    expect(yield* call('open', { route: '/logout', as: 'clerk' })).toContain('since it signs out');
    expect(yield* call('open', { route: '/%2eenv' })).toContain('a file that you may not read');
    expect(yield* call('open', { route: '/locked', as: 'clerk' })).toContain('asks this role to sign in');
    expect(yield* call('look')).toStartWith('No page is open');
    const answer = yield* call('write', {
      entries: [
        screen('/orders', 'Lists orders.', ['src/orders.js']),
        screen('/help', 'Answers questions.', ['src/help.js']),
        screen('/nope', 'Is made up.'),
        screen('/', 'Has a made-up file.', ['src/nope.js']),
        { ...screen('/spa', 'Needs a role.'), as: undefined },
        tip('Banner', 'Close it.'),
        tip('Search', 'It is exact.'),
        tip('Admin', 'See `/admin`.'),
      ],
    });
    expect(answer.split('\n')).toEqual([
      '4 of 8 done.',
      'REFUSED /nope: /nope answers 404 for clerk.',
      'REFUSED /: src/nope.js is not a file or folder that git tracks.',
      'REFUSED /spa: /spa asks for a sign-in.',
      expect.stringContaining('REFUSED Admin: /admin answers 404'),
    ]);
    expect(yield* call('draft', { flows: [order] })).toBe('1 of 1 done.');
    expect(yield* call('finish')).toStartWith('Accepted');
  }
  async function* second({ prompt }) {
    expect([prompt.includes('=== src/help.js (removed)'), prompt.includes('=== src/orders.js')]).toEqual([true, false]);
    expect(yield* call('finish')).toContain('src/help.js is not a file');
    const entries = [screen('/help', 'Answers questions.'), tip('Banner', 'Reworded.'), tip('Search', 'Back again.')];
    expect(yield* call('write', { entries })).toMatch(/^1 of 3.*person has written.*person has deleted/s);
    expect(yield* call('draft', { flows: [order] })).toContain('A person has deleted that draft');
    expect(yield* call('finish')).toStartWith('Accepted');
  }
  await using project = reviewProject({
    claude: 'real',
    pages: { '/locked': () => redirect('/login') },
    model: (conversation) => [first, second][conversation.index](conversation),
  });
  const learned = project.commit('Add help', { 'src/help.js': '' });

  expect(await project.run('learn')).toMatchObject({ code: 0, stdout: expect.stringContaining('flows/order.flow.md') });
  expect([project.shop.customers(), project.shop.changes]).toEqual([REGULARS, []]);
  expect(project.read('flows/order.flow.md')).toContain('draft: true');
  const written = project.read('runner.knowledge.md');
  expect(written).toContain(`commit: ${learned}`);
  expect(written).toContain('## Screens\n\n- `/orders` as clerk: Lists orders. Files: `src/orders.js`\n');

  const edited = written.replace('Close it.', 'Close it with Esc.').replace(/- \*\*Search.*/, '\nOur own words.');
  project.commit('Learn', { 'runner.knowledge.md': edited });
  expect(await project.run('learn')).toMatchObject({ code: 0, stdout: 'runner.knowledge.md is up to date.\n' });
  expect(project.api.conversations).toHaveLength(1);

  project.git('rm', 'src/help.js', 'flows/order.flow.md');
  const head = project.commit('Remove help');
  expect(await project.run('learn')).toMatchObject({ code: 0 });
  const withoutHashes = (text: string) => text.replace(/<!--.*-->/, '');
  expect(withoutHashes(project.read('runner.knowledge.md'))).toBe(
    withoutHashes(edited.replace(learned, head).replace(' Files: `src/help.js`', '')),
  );
});
