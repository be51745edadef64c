import { expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { act, call, flowOf } from '../rig/claude/flow-models.ts';
import { editing, fixProject, marker, WITH_MARKERS } from '../rig/fix-project.ts';
import { click, sees } from '../rig/flow-project.ts';
import { serveGitHub } from '../rig/github/server.ts';

const ITEMS = ['Press "Opening hours".', 'Expect: the page says "Open from nine".'];
const FLOW = `---\nstart: /shop\n---\n# Show the opening hours\n\n1. ${ITEMS[0]}\n2. ${ITEMS[1]}\n`;
// Each replay without the feature waits for this timeout.
const PRESS = click('Opening hours', { for: 1, timeout: 1000 });
const SEES = sees('Open from nine', { for: 2 });
const SHOP = '<h1>Shop</h1><p>Welcome.</p>\n';

/** A dev command under which this page is missing while there is an outage. */
const without = (page) => `if test -e ${marker('down')}; then rm pages/${page}.html; fi; bun server.js`;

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
  return Object.assign(project, { prompts });
}

test('--flow works until a flow for a missing feature passes, waits out an outage, and commits the recording too', async () => {
  const shop = `${SHOP}<script>fetch('/rates?at=' + Date.now())</script>\n`;
  async function* duringOutage() {
    project.write('.tmp/down', '');
    yield* withButton('Open from nine', shop)();
  }
  await using project = featureProject([withButton('Closed', ''), duringOutage], {
    pages: { shop, rates: '<h1>Rates</h1>' },
    config: { routes: { main: ['/'] }, fix: { ...WITH_MARKERS, maxTries: 2, devCommand: without('rates') } },
  });
  project.write('flows/hours.flow.md', FLOW);
  const before = project.checkout();
  const fix = () => project.run('fix', '--flow', 'hours');

  const outage = /something else has gone wrong.*add it to pageChecks.ignore.*\/rates/;
  expect(await fix()).toMatchObject({ code: 3, stderr: expect.stringMatching(outage) });
  expect((await fix()).stderr).toMatch(/cannot be judged yet.*\/rates/);
  expect(project.fix()).toMatchObject({
    head: project.git('rev-parse', 'main'),
    items: [{ status: 'pending', unjudged: {} }],
  });

  rmSync(project.path('.tmp/down'));
  const { code, output } = await fix();

  expect(output).toContain('1 of 1 fixed');
  const { items, branch } = project.fix();
  expect(items[0].tries.map(({ refusals }) => refusals)).toEqual([
    [expect.stringContaining('Item 2 failed'), expect.stringContaining('/shop has lost a part')],
    [],
  ]);
  expect(project.prompts).toEqual([expect.stringContaining(ITEMS[1]), expect.any(String)]);
  expect(project.git('diff', '--name-only', 'main', branch)).toBe('flows/hours.flow.yaml\npages/shop.html');
  expect({ code, checkout: project.checkout() }).toEqual({ code: 0, checkout: before });

  project.git('merge', branch);
  const asked = project.api.conversations.length;
  expect((await project.run('--flow', 'hours')).code).toBe(0);
  expect(project.api.conversations).toHaveLength(asked);
});

test('two recordings that have stopped at one fault are completed by its fix', async () => {
  await using project = featureProject([withButton('Open from nine')], {
    files: { 'flows/hours.flow.md': FLOW, 'flows/again.flow.md': FLOW },
  });

  const { code } = await project.run('--fix');

  expect(project.fix().items).toMatchObject([{ status: 'fixed' }, { status: 'fixed', tries: [] }]);
  for (const name of ['hours', 'again'])
    expect(project.git('show', `${project.fix().branch}:flows/${name}.flow.yaml`)).toContain('Open from nine');
  expect({ code, isInCheckout: project.has('flows/hours.flow.yaml') }).toEqual({ code: 0, isInCheckout: false });
});

test("--issue needs a confirmation for an outsider's issue, and only --pr pushes and opens a draft", async () => {
  // The criteria pass, so a request that starts to fail beside them halts nothing.
  const shop = `${SHOP}<script>fetch('/ads')</script>\n`;
  async function* duringOutage() {
    project.write('.tmp/down', '');
    yield* withButton('Open from nine', shop)();
  }
  await using project = featureProject([duringOutage], {
    pages: { shop, ads: '<h1>Ads</h1>' },
    config: { routes: { main: ['/'] }, fix: { devCommand: without('ads') } },
  });
  const hub = project.path('.tmp/hub.git');
  project.git('init', '--bare', hub);
  project.git('remote', 'add', 'origin', hub);
  project.git('push', 'origin', 'main');
  await using github = serveGitHub({ gitDir: hub });
  const { number } = github.addIssue({ title: 'Opening hours', body: 'Add a button for them.', user: 'stranger' });
  const fix = (...flags) => project.start(['fix', '--issue', `${number}`, ...flags], { env: github.env }).done;
  const pushed = () => project.git('ls-remote', 'origin', 'claude-runner/*');

  expect(await fix()).toMatchObject({ code: 2, stderr: expect.stringContaining('no collaborator') });
  expect(project.api.conversations).toHaveLength(0);

  project.commit('Not for anyone else yet');
  expect(await fix('--yes', '--pr')).toMatchObject({ code: 2, stderr: expect.stringContaining('1 commit of yours') });
  project.git('reset', 'origin/main');

  expect((await fix('--yes')).code).toBe(0);
  expect(project.git('log', '-1', project.fix().branch)).toContain("None of the project's tests ran");
  expect(project.prompts[0]).toContain('Add a button for them.');
  expect(project.git('diff', '--name-only', 'main', project.fix().branch)).toBe('pages/shop.html');
  expect(project.fix().items[0].flags).toContainEqual(expect.stringContaining('/ads'));
  expect(pushed()).toBe('');

  expect((await fix('--yes', '--pr')).code).toBe(0);
  const { head, branch, pullRequest } = project.fix();
  expect(pushed()).toStartWith(head);
  expect(github.pulls).toMatchObject([
    { body: expect.stringContaining(`Closes #${number}`), pull: { baseRef: 'main', headRef: branch, isDraft: true } },
  ]);
  expect(pullRequest).toContain('/pull/');
  expect(project.prompts).toHaveLength(1);
});
