import { expect, test } from 'bun:test';
import { act, call, flowOf } from '../rig/claude/flow-models.ts';
import { editing, fixProject, marker } from '../rig/fix-project.ts';
import { click, sees } from '../rig/flow-project.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { inProcess } from '../rig/in-process.ts';

const ITEMS = ['Press "Opening hours".', 'Expect: the page says "Open from nine".'];
const FLOW = `---\nstart: /shop\n---\n# Show the opening hours\n\n1. ${ITEMS[0]}\n2. ${ITEMS[1]}\n`;
// Each replay without the feature waits for this timeout.
const PRESS = click('Opening hours', { for: 1, timeout: 1000 });
const SEES = sees('Open from nine', { for: 2 });
const SHOP = '<h1>Shop</h1><p>Welcome.</p>\n';

const withButton = (text, rest = SHOP) =>
  editing({
    path: 'pages/shop.html',
    content: `${rest}<button onclick="hours.textContent = '${text}'">Opening hours</button><p id="hours"></p>\n`,
  });

/** It records as far as the page lets it. */
async function* recorder({ prompt }) {
  if (!prompt.includes('button "Opening hours"')) return yield* call('finish', { failing: { ...PRESS, timeout: 300 } });
  const page = prompt.includes('2. {') ? prompt : yield* act([PRESS]);
  if (!page.includes(': Open from nine')) return yield* call('finish', { failing: { ...SEES, timeout: 200 } });
  yield* act([SEES]);
  yield* call('finish');
}

function featureProject(patches, more) {
  const prompts = [];
  const project = fixProject({
    pages: { shop: SHOP },
    model(conversation) {
      if (flowOf(conversation)) return recorder(conversation);
      if (/^Derive acceptance/m.test(conversation.prompt))
        return call('finish', {
          criteria: [{ name: 'hours', title: 'Shows the hours', start: '/shop', items: ITEMS }],
        });
      return patches[prompts.push(conversation.prompt) - 1]();
    },
    ...more,
  });
  return Object.assign(inProcess(project), { prompts });
}

test('one patch completes a recording that stopped at a finding and a flow named with --flow, and commits both', async () => {
  await using project = featureProject([withButton('Open from nine')], { files: { 'flows/hours.flow.md': FLOW } });
  await project.run();
  project.write('flows/again.flow.md', FLOW);
  const before = project.checkout();

  const { code, output } = await project.run('fix', project.summary.findings[0].id, '--flow', 'again');

  expect(output).toContain('2 of 2 fixed');
  const { items, branch } = project.fix();
  expect(items).toMatchObject([
    { kind: 'finding', flags: [] },
    { kind: 'flow', tries: [] },
  ]);
  expect(project.prompts).toEqual([expect.stringContaining(ITEMS[1])]);
  const files = project.git('diff', '--name-only', 'main', branch).split('\n');
  expect(files).toEqual(['flows/again.flow.yaml', 'flows/hours.flow.yaml', 'pages/shop.html']);
  expect({ code, checkout: project.checkout() }).toEqual({ code: 0, checkout: before });

  project.git('merge', branch);
  for (const file of files.slice(0, 2)) expect(project.read(file)).toContain('Open from nine');
  const asked = project.api.conversations.length;
  expect((await project.run('--flow', 'again')).code).toBe(0);
  expect(project.api.conversations).toHaveLength(asked);
});

test("--issue asks before it trusts an outsider, judges no patch while the flow's page throws, and only --pr publishes", async () => {
  const shop = `${SHOP}<script>fetch('/rows').then((rows) => rows.text()).then((text) => text.match('Rows')[0])</script>\n`;
  async function* savingBadData() {
    project.write('.tmp/bad', '');
    yield* withButton('Open from nine', shop)();
  }
  const devCommand = `if test -e ${marker('bad')}; then echo null > pages/rows.html; fi; bun server.js`;
  await using project = featureProject([withButton('Closed', ''), savingBadData], {
    pages: { shop, rows: '<h1>Rows</h1>' },
    config: { routes: { main: ['/'] }, fix: { devCommand, maxTries: 2 } },
  });
  const hub = project.path('.tmp/hub.git');
  project.git('init', '--bare', hub);
  project.git('remote', 'add', 'origin', hub);
  project.git('push', 'origin', 'main');
  await using github = serveGitHub({ gitDir: hub });
  const { number } = github.addIssue({ title: 'Opening hours', body: 'Add a button for them.', user: 'stranger' });
  Object.assign(project.env, github.env);
  const fix = (...flags) => project.run('fix', '--issue', `${number}`, ...flags);
  const pushed = () => project.git('ls-remote', 'origin', 'claude-runner/*');

  expect(await fix()).toMatchObject({ code: 2, stderr: expect.stringContaining('does not have write access') });
  expect(project.api.conversations).toHaveLength(0);

  project.commit('Not for anyone else yet');
  expect(await fix('--yes', '--pr')).toMatchObject({ code: 2, stderr: expect.stringContaining('1 commit of yours') });
  project.git('reset', 'origin/main');

  // With the second patch the criteria pass, but their page throws, and goes on throwing without the patch.
  const outage = /something else has gone wrong.*add it to pageChecks.ignore. Uncaught TypeError/;
  expect(await fix('--yes')).toMatchObject({ code: 3, stderr: expect.stringMatching(outage) });
  expect((await fix('--yes')).stderr).toMatch(/cannot be judged yet.*Uncaught TypeError/);
  const refusals = [expect.stringContaining('Item 2 failed'), expect.stringContaining('/shop has lost a part')];
  expect(project.fix()).toMatchObject({
    head: project.git('rev-parse', 'main'),
    items: [{ status: 'pending', tries: [{ refusals }], unjudged: {} }],
  });

  const config = project.read('runner.config.ts');
  project.write('runner.config.ts', config.replace('default {', 'default {pageChecks: {ignore: [/of null/]},'));
  expect((await fix('--yes')).code).toBe(0);
  expect(project.git('log', '-1', project.fix().branch)).toContain("None of the project's tests ran");
  expect(project.prompts[0]).toContain('Add a button for them.');
  expect(project.git('diff', '--name-only', 'main', project.fix().branch)).toBe('pages/shop.html');
  expect(pushed()).toBe('');

  expect((await fix('--yes', '--pr')).code).toBe(0);
  const { head, branch, pullRequest } = project.fix();
  expect(pushed()).toStartWith(head);
  expect(github.pulls).toMatchObject([
    { body: expect.stringContaining(`Closes #${number}`), pull: { baseRef: 'main', headRef: branch, isDraft: true } },
  ]);
  expect(pullRequest).toContain('/pull/');
  expect(project.prompts).toHaveLength(2);
});
