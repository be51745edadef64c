// The installed Firefox, beside Chrome.
import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { SnapshotStore } from '../../src/state/snapshots.ts';
import { html, serveApp } from '../rig/app.ts';
import { HAS_FIREFOX, QUICKEST_CHROME } from '../rig/browsers.ts';
import { act, call, refOf } from '../rig/claude/flow-models.ts';
import { scaffoldWith } from '../rig/extensions.ts';
import { click, flowProject, flowText, ORDER, sees } from '../rig/flow-project.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, until } from '../rig/project.ts';

const page = (...scripts) => `<h1>Shop</h1>${scripts.map((script) => `\n<script>${script}</script>`).join('')}`;

describe.skipIf(!HAS_FIREFOX)('a sweep in both browsers', () => {
  const other = serveApp({ '/frame': page("Promise.reject(new Error('Not ours'))"), '*': () => new Response('{}') });
  // Firefox needs a second of CPU for each route, so faults of one kind share a page. Each comes with its message.
  const SCRIPT_FAULTS = {
    '({}).list.map()': /map/,
    'null.total = 1': /total/,
    "JSON.parse('<')": /JSON/,
    'const { id } = undefined': /\bid\b/,
    'nope()': /nope/,
    "class Oops extends Error {}; throw new Oops('Mine')": /Mine/,
    "throw 'Text'": /Text/,
    "throw { message: 'Thing' }": /Thing/,
  };
  const LATER_FAULTS = {
    "Promise.reject(new Error('Later'))": /Later/,
    'Promise.resolve().then(() => new Response("<").json())': /JSON/,
    "console.error('Cannot save', new RangeError('Too large'))": /Cannot save/,
    // These two read like the errors of a request that was cut off.
    "console.error('Network Error in the cart')": /Network Error/,
    "Promise.reject(Object.assign(new Error('Stale'), { name: 'Cookie Error' }))": /Stale/,
  };
  const REQUEST_FAULTS = {
    "fetch('/api/broken')": /broken/,
    [`fetch('${other.url}/data').catch(() => {})`]: /\/data/,
    "new WebSocket('ws://' + location.host + '/gone-socket')": /gone-socket/,
  };
  const caseOf = (faults) => [page(...Object.keys(faults)), Object.values(faults)];
  /** Each with a pattern for the message of each of its faults. */
  const CASES = {
    '/thrown': caseOf(SCRIPT_FAULTS),
    '/rejected-and-logged': caseOf(LATER_FAULTS),
    '/unparsed': [page('one two'), [/SyntaxError|Unexpected/]],
    '/requests': [
      `${page(...Object.keys(REQUEST_FAULTS))}<script type="module" src="/gone.js"></script>`,
      [...Object.values(REQUEST_FAULTS), /gone\.js/],
    ],
    '/policy': [
      () => html(page('1'), { headers: { 'content-security-policy': "script-src 'self' https://cdn.example.com" } }),
      [/polic/i],
    ],
    '/noise': [
      `${page("navigator.sendBeacon('/gone-beacon')", "document.cookie = 'a=b; domain=example.com'")}
       <link rel="prefetch" href="/gone-next"><iframe src="http://ads.test/frame"></iframe>`,
      [],
    ],
  };
  const app = serveApp({
    ...Object.fromEntries(Object.entries(CASES).map(([path, [content]]) => [path, content])),
    '/only-firefox': page("navigator.userAgent.includes('Firefox') ? null.left : window.right()"),
    '/empty': () => new Response(null, { status: 404 }),
    '/api/broken': () => html('No', { status: 500 }),
  });
  const project = inProcess(
    new Project({
      appUrl: app.url,
      driver: 'direct',
      browsers: [QUICKEST_CHROME, 'firefox'],
      workers: 3,
      settle: 300,
      retries: 0,
      routes: { main: [...Object.keys(CASES), '/only-firefox', { path: '/empty', pageChecks: { status: false } }] },
    }),
  );
  const idsOf = (route) =>
    project.summary.results[route].runs.map(({ findings }) => findings.map(({ id }) => id).sort());
  let output: string;

  beforeAll(async () => {
    // All of loopback is the app's own. As a proxy, `other` stands in for another site.
    const { stdout, stderr } = await project.start([], { env: { http_proxy: other.url } }).done;
    output = stderr + stdout;
  });
  afterAll(() => Promise.all([project, app, other].map((one) => one[Symbol.asyncDispose]())));

  test.each(Object.keys(CASES))('%s has the same findings in both', (route) => {
    const [ofChrome, ofFirefox] = idsOf(route);
    const [, patterns] = CASES[route];
    expect([ofChrome.length, ofFirefox]).toEqual([patterns.length, ofChrome]);
    const messages = project.summary.findings.filter(({ id }) => ofChrome.includes(id)).map(({ message }) => message);
    for (const pattern of patterns) expect(messages).toContainEqual(expect.stringMatching(pattern));
    expect(new Set(project.summary.results[route].runs.map(({ passCount }) => passCount)).size).toBe(1);
  });

  test('faults that each show in one browser stay apart, and the counts say what they count', () => {
    expect(new Set(idsOf('/only-firefox').flat()).size).toBe(2);
    expect(output).toMatch(/Sweeping 16 jobs over 8 routes.*2 of 16 jobs passed/s);
  });

  test('a finding names its browsers, and the evidence names a script that does not parse', () => {
    const { targets, attachments } = project.summary.findings.find(({ routes }) => routes.includes('/unparsed'));
    expect(targets).toEqual([QUICKEST_CHROME, 'firefox']);
    expect(project.read(`.runner/${attachments.find(({ name }) => name === 'evidence').path}`)).toContain(
      `does not parse at ${app.url}/unparsed:2`,
    );
  });

  test("Firefox leaves the user's own Firefox folder alone, which macOS 27 would deny to it", () => {
    const folders = ['.mozilla/firefox', '.config/mozilla/firefox', 'Library/Application Support/Firefox'];
    expect(folders.filter((folder) => project.has(`.home/${folder}`))).toEqual([]);
  });

  test('an error page with no body passes in neither', () => {
    expect(project.summary.results['/empty'].runs.map(({ reason }) => reason)).toEqual(['not-a-page', 'not-a-page']);
  });

  test('one id dismisses a fault in both, and sweeps it again in both', async () => {
    const [[id]] = idsOf('/unparsed');
    expect((await project.run('dismiss', id, '--reason', 'An old widget')).code).toBe(0);
    const { results } = JSON.parse((await project.run('report', '--format', 'json')).stdout);
    expect(results['/unparsed'].known).toBe(true);
    const { stdout } = await project.run('--finding', id, '--dry-run');
    expect(stdout.trim().split('\n')).toEqual([
      expect.stringMatching(/\/unparsed .*chrom/i),
      expect.stringMatching(/\/unparsed .*firefox/),
    ]);
  });
});

describe.skipIf(!HAS_FIREFOX)('Firefox', () => {
  test('it signs in, runs the audit extension, has claude record in Chrome, and fails no flow for the requests of a page that is left', async () => {
    async function* model({ prompt }) {
      const save = refOf(prompt, '<page>', 'button "Save"');
      yield* act([
        ...ORDER.fill().map((step) => ({ ...step, for: 1 })),
        { click: save, for: 1 },
        ...ORDER.readBack({ for: 2 }),
      ]);
      expect(yield* call('finish')).toStartWith('Accepted');
    }
    const BUY = `<h1>Shop</h1><button onclick="this.after('Bought')">Buy</button>`;
    const buys = (text) => [
      { action: 'clickButton', text: 'Buy' },
      { action: 'verifyText', text, timeout: 300 },
    ];
    const SEARCH = [{ fill: { label: 'Search' }, value: '{unique}' }, click('Find')];
    await using project = flowProject({
      model,
      config: { browsers: ['firefox'], routes: { clerk: ['/good', '/bad'] }, extensionDir: 'extension', retries: 0 },
      pages: {
        '/good': BUY,
        '/bad': BUY,
        '/busy': `<button onclick="fetch('/slow'); setTimeout(() => { location = '/help' }, 100)">Leave</button>`,
        '/slow': () => Bun.sleep(3000).then(() => 'Late'),
        '/board': `<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'Card')">Card</p>
          <p ondragover="event.preventDefault()" ondrop="this.append(' has ' + event.dataTransfer.getData('text')); event.preventDefault()">Bin</p>`,
      },
      flows: {
        order: flowText('/orders', ...ORDER.items.slice(0, 2)),
        leave: [
          { goto: '/busy' },
          click('Leave'),
          sees('Questions and answers'),
          { goto: '/board' },
          { drag: { text: 'Card' }, to: { text: 'Bin' } },
          sees('Bin has Card'),
        ],
        tidy: { ...ORDER.recording(), afterwards: [{ run: './steps.js#open' }, ...SEARCH, ORDER.cleanUp()[1]] },
      },
    });
    project.write('flows/steps.js', "export const open = (page) => page.getByText('All orders').click();");
    const suite = { routes: { good: '/good', bad: '/bad' }, tests: { good: buys('Bought'), bad: buys('Sold') } };
    scaffoldWith(project.path('extension'), suite);
    await project.run();
    expect(project.summary.results['/bad'].errors).toEqual([expect.stringMatching(/Text not found.*Sold/)]);
    expect([project.verdicts, project.flowVerdicts()]).toEqual([
      { '/good': 'passed', '/bad': 'failed' },
      { order: 'passed', leave: 'passed', tidy: 'passed' },
    ]);
    expect([project.shop.logins, project.recordings().length]).toEqual([['carla'], 3]);
    expect(project.shop.changes.filter((change) => change.startsWith('remove'))).toHaveLength(1);
  });

  test('it says what it cannot do, is started again when it dies, looks again for a lost part, and ends with a runner that is killed', async () => {
    await using project = new Project();
    const firefox = () => project.processes().find(({ command }) => command.includes('--remote-debugging-port'));
    const FORM = '<form aria-label="Invite"><label>Email <input></label><button>Send</button></form>';
    const hitsOf = (path) => app.hits.filter((hit) => hit === path).length;
    await using app = serveApp({
      '/': '<h1>Shop</h1><button>Buy</button>',
      '/crash'() {
        app.pages['/crash'] = '<h1>Shop</h1>';
        process.kill(firefox().pid, 'SIGKILL');
      },
      '/variants': () => `<h1>Join</h1>${hitsOf('/variants') === 2 ? FORM : ''}`,
      // A second look would repeat the write.
      '/writes': `<h1>Join</h1><script>fetch('/drafts', { method: 'POST' })</script>`,
      '/drafts': 'Saved',
      '/never': () => new Promise(() => {}),
    });
    project.configure({
      ...{ appUrl: app.url, driver: 'direct', browsers: ['firefox'], devices: ['iPhone 15'], workers: 1 },
      extensionDir: scaffoldWith(project.path('extension'), { source: "chrome.storage.local.get('tests');" }),
      pageChecks: { controls: true, looksBroken: false },
      routes: { main: ['/', '/crash', '/variants', '/writes', '/never'] },
    });
    const snapshots = new SnapshotStore(project.path('.runner/snapshots'));
    for (const name of ['/variants', '/writes']) {
      const job = { subject: { name }, browser: 'firefox', device: 'iPhone 15' };
      snapshots.of(job).knownParts = [{ kind: 'form', name: 'Invite' }];
    }
    const running = project.start();
    await until(() => app.hits.includes('/never'));
    const { stderr: start } = await running.kill();

    expect(start).toContain('pageChecks.controls does not run in Firefox');
    expect(start).toContain('The audit extension does not run in Firefox, as it uses chrome.storage.');
    expect(start).toContain('neither its touch input');
    const results = project.events('job-finished').map(({ result }) => result);
    expect(results.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed', 'failed']);
    expect(results[3].failures.map(({ message }) => message)).toEqual(['The form "Invite" is gone']);
    expect([hitsOf('/variants'), hitsOf('/drafts')]).toEqual([2, 1]);
    expect(results[0].note).toMatch(/The audit extension does not run.*No control was pressed/);
    expect(project.events('incident-ended')).toMatchObject([{ detail: 'Firefox was started again.' }]);
    await until(() => project.processes().length === 0);
  });
});
