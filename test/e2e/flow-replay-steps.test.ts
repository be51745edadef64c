// Every kind of step, once where it should work and once where it should not, in one sweep.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { html } from '../rig/app.ts';
import { button, click, flowProject, ORDER, sees } from '../rig/flow-project.ts';

const SAY =
  '<output></output><script>const say = (text) => { document.querySelector("output").append(text + ";") }</script>';
const pages = {
  '/pointer': `${SAY}
    <button onclick="say('clicked')">Press</button><button onclick="say('wrong')">Press twice</button>
    <button hidden>Press</button><button disabled>Locked</button>
    <p ondblclick="say('double')">Title</p><p onmouseenter="say('hovered')">Tip</p>
    <p draggable="true" data-testid="card">Card</p>
    <p id="bin" ondragover="event.preventDefault()" ondrop="say('dropped')">Bin</p>
    <ul><li>Tea <button onclick="say('tea')">Buy</button><li>Jam <button onclick="say('jam')">Buy</button></ul>
    <button onclick="say(confirm('Sure?'))">Confirm</button><button onclick="say(prompt('Name?'))">Prompt</button>
    <p>Shown <span hidden>Concealed</span></p><div id="host"></div>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<button onclick="say(\\'shadow\\')">Inside</button>'</script>`,
  '/fields': `${SAY}
    <label>Name: <input value="old" onkeydown="event.key === 'Enter' && say('entered ' + this.value)"></label>
    <label>Size <select><option>Small<option value="l">Large</select></label>
    <label>Extras <select multiple onchange="say(this.selectedOptions.length + ' extras')"><option>Bow<option>Card<option>Box</select></label>
    <label><input type="checkbox">Gift</label><label><input type="checkbox" checked>News</label>
    <label>Invoice <input type="file" onchange="this.files[0].text().then(say)"></label>
    <input type="file" id="picker" hidden multiple onchange="say([...this.files].map((file) => file.name))">
    <button onclick="picker.click()">Attach</button>`,
  '/windows': `${SAY}<iframe title="Payment" src="/inner"></iframe><a href="/export">Export</a>
    <button onclick="window.open('/popup')">Choose</button><button>Idle</button>`,
  '/inner': '<button onclick="this.after(\'Paid\')">Pay</button>',
  '/popup': "<h1>Colours</h1><button onclick=\"opener.eval('say')('red'); window.close()\">Red</button>",
  '/export': () => new Response('a,b', { headers: { 'content-disposition': 'attachment; filename=orders.csv' } }),
  '/broken-export': () => brokenDownload(),
  '/totals': `<table><tr><td>Ada<td>3<td>30.00<tr><td>Bob<td>130.00<tr><td>Eve<td>-30.00</table>
    <p>It's "5" >> 4</p><a href="/broken-export">Export</a>`,
  '/late': `<button onclick="fetch('/api/rows').then(() => setTimeout(() => this.after('Loaded'), 400))">Load</button>`,
  '/api/rows': () => Response.json([]),
  '/faults': `${SAY}
    <button onclick="say('done'); throw new Error('The cart is broken')">Throw</button>
    <button onclick="say('done'); console.error('The cart is odd')">Log</button>
    <button onclick="fetch('/api/missing').then(() => say('done'))">Read</button>
    <button onclick="fetch('/api/broken', { method: 'POST' }).then(() => say('done'))">Write</button>
    <a href="/counts">Next</a>`,
  '/counts': `${SAY}<script>fetch('/api/missing', { method: 'POST' }).then(() => say('done'))</script>`,
  '/api/broken': () => html('No', { status: 500 }),
};

/** The connection breaks after 1 KB. */
function brokenDownload() {
  async function* body() {
    yield 'x'.repeat(1000);
    await Bun.sleep(50);
    throw undefined;
  }
  return new Response(body, { headers: { 'content-disposition': 'attachment; filename=all.csv' } });
}

const row = (has) => ({ role: 'row', has });
const on = (goto, ...steps) => [{ goto }, ...steps];
const quick = (step) => ({ ...step, timeout: 300 });
const refused = (start) => on(start, ...ORDER.fill('0'), click('Save'), sees('The quantity must be positive'));

const PASSING = {
  pointer: on(
    '/pointer',
    click('Press'),
    { dblclick: { text: 'Title' } },
    { hover: { text: 'Tip' } },
    sees('clicked;double;hovered;'),
    { drag: { testId: 'card' }, to: { css: '#bin' } },
    sees('dropped;'),
    { reload: true },
    { click: { ...button('Buy'), in: { role: 'listitem', has: 'Jam' } } },
    { click: { ...button('Buy'), nth: 0 } },
    click('Inside'),
    sees('jam;tea;shadow;'),
    { expect: 'absent', target: { role: 'status', has: 'clicked' } },
    { expect: 'count', target: button('Buy'), value: 2 },
    { expect: 'visible', target: button('Inside') },
    { expect: 'url', value: '/pointer' },
  ),
  dialogs: on(
    '/pointer',
    click('Confirm', { dialog: 'accept' }),
    click('Confirm', { dialog: 'dismiss' }),
    click('Prompt', { dialog: { accept: 'Ada' } }),
    sees('true;false;Ada;'),
  ),
  'prompt-with-unique': on('/pointer', click('Prompt', { dialog: { accept: '{unique}' } }), quick(sees('{unique};'))),
  optional: on(
    '/pointer',
    quick(click('Accept cookies', { optional: true })),
    click('Press', { optional: true }),
    sees('clicked;'),
  ),
  fields: on(
    '/fields',
    { fill: { label: 'Name' }, value: 'a {unique}' },
    { press: { role: 'textbox' }, value: 'Enter' },
    { select: { label: 'Size' }, value: 'Large' },
    { select: { role: 'listbox' }, value: ['Bow', 'Box'] },
    { check: { label: 'Gift' } },
    { check: { label: 'Gift' } },
    { uncheck: { role: 'checkbox', name: 'News' } },
    sees('entered a {unique};2 extras;'),
    { expect: 'value', target: { label: 'Name' }, value: 'a {unique}' },
    { expect: 'value', target: { label: 'Size' }, value: 'Large' },
    { expect: 'checked', target: { label: 'Gift' } },
    { expect: 'checked', target: { label: 'News' }, value: false },
  ),
  uploads: on(
    '/fields',
    { upload: { label: 'Invoice' }, value: 'files/a.txt' },
    sees('Text of a;'),
    { upload: button('Attach'), value: ['files/a.txt', 'files/b.txt'] },
    sees('a.txt,b.txt;'),
  ),
  windows: on(
    '/windows',
    { click: { ...button('Pay'), frame: 'iframe[title=Payment]' } },
    sees('Paid', { target: { css: 'body', frame: { css: 'iframe' } } }),
    click('Choose', { opens: true }),
    { expect: 'visible', target: { role: 'heading', name: 'Colours' } },
    click('Red', { closes: true }),
    sees('red;'),
    { click: { role: 'link', name: 'Export' }, download: true },
  ),
  run: on('/fields', { run: './steps.ts#typeName' }, { expect: 'value', target: { label: 'Name' }, value: '{unique}' }),
  'run-twice': on(
    '/pointer',
    { run: './steps.ts#remember' },
    { run: './steps.ts#confirm', dialog: 'accept' },
    sees('true;'),
  ),
  numbers: on(
    '/totals',
    sees('30.00', { target: row('Ada') }),
    { expect: 'count', target: row('30.00'), value: 1 },
    { expect: 'visible', target: { css: 'p', has: `it's "5" >> 4` } },
  ),
  'download-by-address': on('/help', { goto: '/export', download: true }),
  late: on('/late', click('Load'), sees('Loaded')),
  'refused-form': refused('/orders'),
  'refused-fetch': refused('/spa'),
  ignored: { ignore: ['The cart is odd'], steps: on('/faults', click('Log'), sees('done')) },
};

const FAILING = {
  'no-element': [on('/pointer', quick(click('Pres')), sees('clicked')), /the button "Pres", but there is none/],
  'two-elements': [on('/pointer', quick(click('Buy')), sees('tea')), /the button "Buy", but 2 elements match/],
  'not-visible': [on('/pointer', quick({ expect: 'visible', target: { text: 'Concealed' } })), /no such element/],
  'hidden-text': [on('/pointer', quick(sees('Concealed'))), /to contain "Concealed", but it reads "/],
  'not-absent': [on('/pointer', quick({ expect: 'absent', target: button('Press') })), /absent, but there is one/],
  'absent-from-nothing': [
    on('/pointer', quick({ expect: 'absent', target: { role: 'row', in: { role: 'table' } } })),
    /the table is missing itself/,
  ],
  'wrong-count': [on('/pointer', quick({ expect: 'count', target: button('Buy'), value: 1 })), /but there are 2/],
  'wrong-url': [on('/pointer', quick({ expect: 'url', value: '/point' })), /"\/point", but it is \/pointer/],
  'wrong-value': [on('/fields', quick({ expect: 'value', target: { label: 'Name' }, value: 'ol' })), /it has "old"/],
  'not-checked': [on('/fields', quick({ expect: 'checked', target: { label: 'Gift' } })), /but it is unchecked/],
  'no-popup': [on('/windows', quick(click('Idle', { opens: true })), sees('Colours')), /no popup opened/],
  'no-download': [on('/windows', quick(click('Idle', { download: true }))), /no download began/],
  'broken-download': [on('/totals', { click: { text: 'Export' }, download: true }), /all.csv broke off/],
  'broken-download-by-address': [on('/help', { goto: '/broken-export', download: true }), /all.csv broke off/],
  'part-of-a-number': [on('/totals', quick(sees('30.00', { target: row('Bob') }))), /it reads "Bob 130.00"/],
  'negative-number': [on('/totals', quick(sees('30.00', { target: row('Eve') }))), /it reads "Eve -30.00"/],
  'run-throws': [on('/fields', { run: './steps.ts#complain' }), /The stock is wrong/],
  'run-loops': [on('/fields', quick({ run: './steps.ts#spin' })), /function did not end within 300 ms/],
  'run-exits': [on('/fields', { run: './steps.ts#leave' }), /as process.exit\(\) does/],
  'uncaught-error': [on('/faults', click('Throw'), { goto: '/help' }, sees('Questions')), /The cart is broken/],
  'console-error': [on('/faults', click('Log'), sees('done')), /The cart is odd/],
  'failed-read': [on('/faults', click('Read'), sees('done')), /GET \/api\/missing.*404/],
  'failed-write': [on('/faults', click('Write'), sees('done')), /POST \/api\/broken.*500/],
  'write-of-a-page': [on('/faults', { click: { text: 'Next' } }, sees('done')), /POST \/api\/missing.*404/],
  'missing-page': [on('/nowhere', sees('Not found')), /\/nowhere.*404/],
};

const flows = { ...PASSING, ...Object.fromEntries(Object.entries(FAILING).map(([name, [steps]]) => [name, steps])) };
const project = flowProject({ pages, flows, config: { workers: 4 } });
afterAll(() => project[Symbol.asyncDispose]());

beforeAll(async () => {
  for (const name of ['a', 'b']) project.write(`flows/files/${name}.txt`, `Text of ${name}`);
  project.write(
    'flows/steps.ts',
    `export const typeName = (page, { unique }) => page.getByRole('textbox').fill(unique);
     export const complain = () => { throw new Error('The stock is wrong'); };
     export const spin = async (page) => { await page.title(); for (;;); };
     export const leave = () => process.exit(0);
     let button;
     export const remember = (page) => { button = page.getByText('Confirm'); };
     export const confirm = () => button.click();`,
  );
  expect(await project.run()).toMatchObject({ code: 1 });
});

test.each(Object.keys(PASSING))('%s passes', (name) => {
  const { status, errors, flaky } = project.summary.flows[name];
  expect({ status, errors, flaky }).toEqual({ status: 'passed' });
});

test.each(Object.keys(FAILING))('%s fails, and says why', (name) => {
  const { status, errors } = project.summary.flows[name];
  expect({ status, errors }).toEqual({ status: 'failed', errors: [expect.stringMatching(FAILING[name][1])] });
});

test('an optional step with no element is skipped, and the steps after a failure are not run', () => {
  const statusesOf = (name) => project.summary.flows[name].steps.map(({ status }) => status);
  expect(statusesOf('optional')).toEqual(['passed', 'skipped', 'passed', 'passed']);
  expect(statusesOf('no-element')).toEqual(['passed', 'failed', 'not-run']);
});

test('the role signs in once, and no failure is taken for an incident', () => {
  expect([project.shop.logins, project.summary.incidents]).toEqual([['carla'], []]);
});
