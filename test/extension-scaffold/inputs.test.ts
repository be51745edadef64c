// The actions that use a page, and those that check for what must not be there.
import { expect, test } from 'bun:test';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { auditApart, html, openChrome, PATIENT, press, seeElement, seeText, serveCases } from './panel-rig.ts';

const step = (action, fields) => ({ action, timeout: 0, ...fields });
const fill = (selector, value, timeout = 0) => step('fill', { selector, value, timeout });
const key = (name, selector) => step('press', { key: name, selector });
const noErrors = (fields) => step('verifyNoErrors', { timeout: PATIENT, ...fields });
const saveTo = (path) => `<button onclick="fetch('${path}', { method: 'POST' })">Save</button>`;
const react = await Bun.build({ entrypoints: [join(import.meta.dir, 'react-form.js')] });

const { pages, extensionDir } = serveCases({
  'react.js': { page: () => new Response(react.outputs[0]) },
  react: {
    page: '<div id=root></div><script type=module src=/react.js></script>',
    steps: [
      fill('#note', 'Two\nlines', PATIENT),
      step('select', { selector: '#size', value: 'Large' }),
      step('click', { selector: '#gift' }),
      fill('#name', 'Ada'),
      key('Enter'),
      seeText('Sent Ada|Two lines|l|true', 5000),
    ],
  },
  refused: {
    page: `<input id=off disabled><input id=fixed readonly><input id=count type=number><input id=unseen hidden>
      <p id=plain>Text</p><select id=size><option>S<option disabled>L</select>`,
    steps: [
      ...['#off', '#fixed', '#count', '#unseen', '#plain', '#gone'].map((selector) => fill(selector, 'secret')),
      step('fill', { selector: '#count' }),
      step('select', { selector: '#size', value: 'L' }),
      step('select', { selector: '#plain', value: 'L' }),
      step('click', { selector: '#off' }),
      key('Entr'),
    ],
  },
  keys: {
    page: `<input id=first><input id=second><div id=editor contenteditable>Old</div><dialog id=box>Palette</dialog>
      <button id=menu onpointerdown="this.after(' Menu open')">Menu</button>
      <script>onkeydown = (event) => { if (event.ctrlKey && event.key === 'k') box.showModal() }</script>`,
    steps: [
      ...[key('a', '#first'), key('Tab'), key('b'), key('c'), key('Backspace'), key('+'), seeText('a b+')],
      ...[fill('#editor', 'New'), step('verifyAbsent', { text: 'Old' }), seeText('New')],
      ...[key('Control+k'), seeText('Palette'), key('Escape'), step('verifyAbsent', { selector: '#box' })],
      ...[step('click', { selector: '#menu' }), seeText('Menu open')],
    ],
  },
  search: {
    page: '<form action=/found><input name=q></form>',
    steps: [fill('input', 'fern'), key('Enter'), seeText('Found fern')],
  },
  found: { page: ({ url }) => html(`Found ${new URL(url).searchParams.get('q')}`) },
  shadow: {
    page: `<div id=host></div><script>setTimeout(() => {
      const inner = host.attachShadow({ mode: 'open' }).appendChild(document.createElement('div')).attachShadow({ mode: 'open' });
      inner.innerHTML = '<input><select><option>S<option>L</select><button>Save</button><a class=more>More</a><li>1<li>2<p>Busy</p>';
      const [input, select, button, more] = inner.children;
      button.onclick = () => inner.append('Saved ' + input.value + select.value);
      more.onclick = () => inner.querySelector('p').remove();
      input.onkeydown = ({ key }) => inner.append(key + '!');
    }, 200)</script>`,
    steps: [
      seeElement('.more', PATIENT),
      step('countElements', { selector: 'li', min: 2, max: 2 }),
      ...[fill('input', 'x'), key('F2'), step('select', { selector: 'select', value: 'L' }), press('Save')],
      seeText('F2!Saved xL'),
      step('verifyAbsent', { selector: 'p' }),
      step('click', { selector: '.more' }),
      step('verifyAbsent', { text: 'Busy' }),
    ],
  },
  absent: {
    page: `<nav>Orders</nav><h1>Oops</h1><p class=error hidden>Wrong</p><p class=error></p>
      <div style="height:0;overflow:hidden"><p class=error>Folded</p></div><li>1<li>2<li>3
      <button onclick="setTimeout(() => this.after(' Failed'), 50)">Save</button>`,
    steps: [
      step('verifyAbsent', { selector: '.error' }),
      step('verifyAbsent', { text: 'Oops' }),
      step('verifyAbsent', { selector: 'h1', text: 'Orders' }),
      step('verifyText', { selector: 'h1', text: 'Orders' }),
      step('verifyAbsent', {}),
      step('countElements', { selector: 'li', max: 2 }),
      step('countElements', { selector: 'table', max: 0 }),
      step('countElements', { selector: 'li', min: 3, max: 2 }),
      press('Save'),
      step('verifyAbsent', { text: 'Failed' }),
    ],
  },
  crashed: {
    page: () =>
      html(
        `<script nonce=n>null.early</script><script nonce=n>Promise.reject({ message: 'Refused' }); throw new Error('Known')</script>
        <img src=/missing.png><button>Go</button>
        <script nonce=n>document.querySelector('button').onclick = () => setTimeout(() => { throw new RangeError('Late') }, 50)</script>`,
        { 'content-security-policy': "script-src 'nonce-n'" },
      ),
    steps: [press('Go'), noErrors({ ignore: ['Known'] })],
  },
  left: { page: '<a href=/found>Go</a><script>throw new Error("Before")</script>', steps: [press('Go'), noErrors()] },
  slowly: {
    page: `<button onclick="fetch('/slow').then(() => (location = '/left'))">Go</button>`,
    steps: [press('Go'), noErrors()],
  },
  slow: { page: () => Bun.sleep(450).then(() => html('')) },
  submitted: { page: '<form method=post action=/error><button>Go</button></form>', steps: [press('Go'), noErrors()] },
  error: { page: () => new Response('Server error', { status: 500 }) },
  covered: {
    page: '<button id=save>Save</button><dialog id=box>Sure?</dialog><script>box.showModal()</script>',
    steps: [step('click', { selector: '#save' }), press('Save')],
  },
  misspelled: {
    page: '<h1>Orders</h1><button>Go</button>',
    steps: [
      step('verifyText', { text: 'Orders', selecter: 'h2' }),
      step('countElements', { selector: 'h1', min: 0, maximum: 0 }),
      step('verifyElement', { selector: 'h1', text: 'Refunds' }),
    ],
  },
  'fails-late': { page: () => Bun.sleep(600).then(() => new Response('No', { status: 500 })) },
  hangs: { page: () => new Promise(() => {}) },
  loading: { page: `<script>fetch('/fails-late').then(() => null.rows)</script>`, steps: [noErrors()] },
  unanswered: { page: saveTo('/hangs'), steps: [press('Save'), noErrors({ timeout: 50 })] },
  expected: { page: saveTo('/hangs'), steps: [press('Save'), noErrors({ ignore: '/hangs' })] },
  followed: {
    page: `${saveTo('/fails-late')}<button>Next</button>`,
    steps: [press('Save'), press('Next'), noErrors()],
  },
  abandoned: {
    page: `${saveTo('/fails-late')}<a href=/found>Next</a>`,
    steps: [press('Save'), press('Next', PATIENT), noErrors()],
  },
  xhr: {
    page: `<button onclick="request = new XMLHttpRequest(); request.open('put', '/fails-late'); request.send()">Save</button>`,
    steps: [press('Save'), noErrors()],
  },
  polling: { page: `<script>setInterval(() => fetch('/slow'), 100)</script>`, steps: [noErrors()] },
  healthy: {
    page: '<img src=/missing.png><script>console.error("Noted"); onunhandledrejection = () => false; Promise.reject(1)</script>',
    steps: [noErrors()],
  },
  frame: { page: '<header>Shop</header><nav>Orders</nav><main></main>', steps: [step('verifyContent')] },
  content: { page: '<nav>Orders</nav><main><header>Orders</header></main>', steps: [step('verifyContent')] },
});
const context = await (await openChrome(extensionDir)).newContext();
const fewAtOnce = pLimit(4);
const run = (page) => fewAtOnce(auditApart, context, pages, `/${page}`);

test.concurrent.each([
  ['react', 6],
  ['keys', 16],
  ['search', 3],
  ['healthy', 1],
  ['expected', 2],
  ['polling', 1],
  ['content', 1],
])('the steps on the page "%s" pass', async (page, passCount) => {
  expect(await run(page)).toMatchObject({ errors: [], passCount, complete: true });
});

test.concurrent('an element that a person could not use fails the step, and no message holds the value', async () => {
  expect((await run('refused')).errors).toEqual([
    'Element is disabled: #off',
    'Field is read-only: #fixed',
    'Field does not take this value: #count',
    'Element is hidden: #unseen',
    'Not a text field: #plain',
    'Element not found: #gone',
    'Script error in fill: the step needs a value',
    'Option not found in #size: "L"',
    'Not a <select>: #plain',
    'Element is disabled: #off',
    expect.stringContaining('"Entr" is no key'),
  ]);
});

test.concurrent('every action sees into open shadow roots', async () => {
  expect(await run('shadow')).toMatchObject({
    passCount: 9,
    errors: ['Element is shown: p'],
    failedSteps: ['Step 8 (verifyAbsent)'],
  });
});

test.concurrent('what must be absent has to stay absent', async () => {
  expect((await run('absent')).errors).toEqual([
    'Text is shown: "Oops"',
    'Text not found in h1: "Orders"',
    'Script error in verifyAbsent: the step needs a text or a selector',
    'Expected at most 2 of li, found 3',
    'Script error in countElements: min must not be above max',
    'Text is shown: "Failed"',
  ]);
});

test.concurrent('verifyNoErrors names all that the page has thrown since it began to load', async () => {
  expect((await run('crashed')).errors).toEqual([
    "Uncaught TypeError: Cannot read properties of null (reading 'early')",
    'Uncaught Refused',
    'Uncaught RangeError: Late',
  ]);
  expect((await run('left')).errors).toEqual(['Uncaught Error: Before']);
});

test.concurrent.each([
  ['slowly', 'Uncaught Error: Before'],
  ['submitted', 'A step led to /error, which answers 500'],
  ['loading', "Uncaught TypeError: Cannot read properties of null (reading 'rows')"],
  ['unanswered', 'Request failed: POST /hangs got no answer'],
  ['followed', 'Request failed: POST /fails-late answered 500'],
  ['abandoned', 'Request failed: POST /fails-late answered 500'],
  ['xhr', 'Request failed: PUT /fails-late answered 500'],
])('the page "%s" fails with: %s', async (page, error) => {
  expect((await run(page)).errors).toEqual([error]);
});

test.concurrent('nothing behind a modal dialog is pressed', async () => {
  const errors = ['Element is behind a dialog: #save', 'Button is behind a dialog: "Save"'];
  expect((await run('covered')).errors).toEqual(errors);
});

test.concurrent('a field that its action does not read fails the step', async () => {
  expect((await run('misspelled')).errors).toEqual([
    'verifyText has no field "selecter". Its fields are text, selector, name, timeout',
    expect.stringContaining('countElements has no field "maximum"'),
    expect.stringContaining('verifyElement has no field "text"'),
  ]);
});

test.concurrent('verifyContent fails a page that is all layout', async () => {
  expect((await run('frame')).errors).toEqual(['The page has no content besides its menus, header and footer']);
});
