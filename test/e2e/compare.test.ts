// The story of `compare` through the real CLI. test/compare has its other cases.
import { expect, test } from 'bun:test';
import { openingExample, runExample } from '../docs/opening-example.ts';
import { comparisonOf, invoices, projectWithPages } from '../rig/compare-project.ts';

test('compare runs the base and the uncommitted code, finds a wrong total, and passes once that is dismissed', async () => {
  await using project = projectWithPages();
  project.git('switch', '--create', 'feature');
  project.commit('Reword the heading', { 'pages/about.html': '<h1>About the shop</h1><p>We sell plants.</p>' });
  project.write('pages/invoices.html', invoices(20));
  const base = `main (${project.base.slice(0, 7)})`;

  const [first] = await runExample(project, openingExample('compare.md'));
  expect(first.stdout).toContain(`1 difference in behaviour from ${base}`);
  expect(first.stdout).toMatch(/On \/invoices, .*120\.00 → 100\.00/);
  expect(first.code).toBe(1);
  const { findings, results } = comparisonOf(project);
  const [{ id, command, difference, attachments }] = findings;
  expect([results['/about'].status, command]).toEqual(['passed', `claude-runner compare --base main --finding ${id}`]);
  expect(attachments.map(({ name }) => name)).toEqual([difference.attachments.base, difference.attachments.head]);
  expect(project.read('.runner/compare/report.html')).toContain('data:image/jpeg');
  expect(project.read('.runner/compare/junit.xml')).toContain(
    `name="Shop, compared with ${base}" tests="2" failures="1"`,
  );

  // The checkout, the sweeps' files and the snapshots are as they were, and both copies are gone.
  expect(project.git('status', '--porcelain')).toBe('M pages/invoices.html');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(['events.jsonl', 'history', 'snapshots'].filter((name) => project.has(`.runner/${name}`))).toEqual([]);

  expect((await project.run('dismiss', id, '--reason', 'The discount is new')).code).toBe(0);
  const again = await project.run(...command.split(' ').slice(1));
  expect(again).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`No other difference in behaviour from ${base}`),
  });
}, 120_000);
