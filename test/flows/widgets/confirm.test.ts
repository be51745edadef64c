// An action that has no effect fails its step. One whose effect is only unusual does not.
import { afterAll, expect, test } from 'bun:test';
import { parseRecording } from '../../../src/flows/files/recording-file.ts';
import { failedStep, replay } from '../../../src/flows/replay/replay.ts';
import { serveApp } from '../../rig/app.ts';
import { flowBrowser } from '../../rig/flow-context.ts';

const app = serveApp({ '/api': () => Response.json({}), '/next': '<h1>Next</h1><input aria-label="It">' });
const browser = flowBrowser(app.url);
afterAll(async () => {
  await browser[Symbol.asyncDispose]();
  await app[Symbol.asyncDispose]();
});

async function errorOn(markup: string, steps: string[]) {
  app.pages['/'] = `<h1>Form</h1><div>${markup}</div><p id="note" hidden>Not allowed</p><output id="out"></output>`;
  const { steps: played } = await replay(
    browser.contextOf('confirm'),
    parseRecording(['steps:', ...steps].join('\n  - ')),
  );
  return failedStep(played)?.error.message;
}

const IT = '{ label: It }';
const fill = (value) => `{ fill: ${IT}, value: "${value}", timeout: 100 }`;
const SELECT = `{ select: ${IT}, value: B, timeout: 100 }`;
const CHECK = `{ check: { label: It, nth: 0 }, timeout: 100 }`;
const DRAG = '{ drag: { text: Card }, to: { text: Bin }, timeout: 100 }';
const has = (value) => `{ expect: value, target: ${IT}, value: "${value}" }`;
const says = (text) => `{ expect: text, value: "${text}" }`;
const saidOnly = (text) => `{ expect: value, target: { css: output }, value: "${text}" }`;

const input = (attributes) => `<input aria-label="It" ${attributes}>`;
const box = (attributes) => input(`type="checkbox" ${attributes}`);
const select = (onchange) =>
  `<select aria-label="It" onchange="${onchange}"><option>-<option selected>A<option>B</select>`;
const STUCK = input(`value="old" oninput="value = 'old'"`);
const DIGITS = input(`oninput="value = value.replace(/\\D/g, '')"`);
const CARD = '<p draggable="true">Card</p>';
const CODE = `<input aria-label="It" maxlength="1">${'<input maxlength="1">'.repeat(3)}<script>
  oninput = ({ target }) => {
    if (target.value) target.nextSibling.focus();
    out.value = [...document.querySelectorAll('input')].map(({ value }) => value).join('');
  }</script>`;

test.each([
  ['a field that keeps its value', STUCK, [fill('new')], 'the field did not take the text, and has "old"'],
  ['a field that drops a minus sign', DIGITS, [fill('-5')], 'the field did not take the text, and has "5"'],
  ['a field that keeps another case', STUCK, [fill('OLD')], 'did not take'],
  ['a field that cannot be emptied', STUCK, [fill('')], 'did not take'],
  ['a field that stays empty', input(`oninput="value = ''"`), [fill('a'), 'click: { css: h1 }'], 'did not take'],
  [
    'a field that goes back later',
    input(`value="x" oninput="setTimeout(() => value = 'x')"`),
    [fill('a')],
    'did not take',
  ],
  [
    'a field in a frame',
    `<iframe srcdoc="${STUCK.replaceAll('"', '&quot;')}"></iframe>`,
    ['{ fill: { label: It, frame: iframe }, value: a, timeout: 100 }'],
    'did not take',
  ],
  [
    'an editor that takes nothing',
    '<div aria-label="It" contenteditable onbeforeinput="return false">old</div>',
    [fill('a')],
    'did not take',
  ],
  ['a field whose new value is expected', STUCK, [fill('new'), has('new')], 'did not take'],
  ['a field before an unrelated expectation', STUCK, [fill('new'), says('Form')], 'did not take'],
  ['a select that goes back', select(`value = 'A'`), [SELECT], 'the option was not chosen, and it shows "A"'],
  [
    'a checkbox whose row only changes its text',
    `<p>${box(`onclick="nextSibling.data = 'Task (error)'; return false"`)}Task (open)`,
    [CHECK],
    'it is still unchecked',
  ],
  ['a checkbox that ignores the click', box('onclick="return false"'), [CHECK], 'it is still unchecked'],
  [
    'a checkbox that is drawn again as it was',
    box('onclick="outerHTML = outerHTML"'),
    [CHECK],
    'it is still unchecked',
  ],
  [
    'a switch that ignores the click',
    '<button role="switch" aria-checked="true">It</button>',
    ['{ uncheck: { role: switch }, timeout: 100 }'],
    'it is still checked',
  ],
  ['a drop that nothing takes', `${CARD}<p>Bin</p>`, [DRAG, says('Card')], 'nothing moved'],
])('%s fails the step', async (_, markup, steps, words) => {
  expect(await errorOn(markup, steps)).toMatch(new RegExp(`^The step .* ran, but .*${words}`));
});

test.each([
  ['a mask', input('oninput="value = value.toUpperCase()"'), [fill('ab'), has('AB')]],
  ['a limit on a number', input('value="9" oninput="if (value > 9) value = 9"'), [fill('15'), has('9')]],
  ['maxlength', input('maxlength="3"'), [fill('abcdef'), has('abc')]],
  ['a date', input('type="date"'), [fill('2027-03-14'), has('2027-03-14')]],
  [
    'a button that needs a key',
    `${input('onkeyup="nextSibling.disabled = false"')}<button disabled>Go</button>`,
    [fill('a'), 'click: { text: Go }'],
  ],
  ['a box for each digit', CODE, [fill('1234'), saidOnly('1234')]],
  ['a field that makes a tag', input(`oninput="out.value += value; value = ''"`), [fill('tag,'), saidOnly('tag,')]],
  [
    'a field that submits itself',
    `<form action="/next">${input('oninput="form.submit()"')}</form>`,
    [fill('a'), says('Next'), has('')],
  ],
  ['a refused input that is read back', DIGITS, [fill('abc'), has('')]],
  [
    'a refused input that is sent',
    `${DIGITS}<button onclick="note.hidden = false">Go</button>`,
    [fill('abc'), 'click: { text: Go }', says('Not allowed'), has('')],
  ],
  ['a refused input that says so', STUCK, [`{ fill: ${IT}, value: a, refused: true }`]],
  ['a select that is a menu', select('out.value = value; selectedIndex = 0'), [SELECT]],
  ['a select that opens a page', select(`location = '/next'`), [SELECT, says('Next')]],
  ['a refused checkbox', box('onclick="note.hidden = false; return false"'), [CHECK, says('Not allowed')]],
  [
    'a checkbox that is ticked once saved',
    box(`onclick="fetch('/api').then(() => checked = true); return false"`),
    [CHECK],
  ],
  [
    'a checkbox that asks first',
    `${box('onclick="nextSibling.showModal(); return false"')}<dialog><button>Yes</button></dialog>`,
    [CHECK],
  ],
  [
    'a checkbox that is partly checked',
    `${box('id="it" onclick="out.value = checked"')}<script>it.indeterminate = true</script>`,
    [`uncheck: ${IT}`, saidOnly('false')],
  ],
  ['a checkbox whose row goes', `<p>${box('onclick="parentNode.remove()"')}One<p>${box('')}Two`, [CHECK]],
  [
    'a checkbox that the next row takes over',
    `<p>${box(`onclick="nextSibling.data = 'Two'; parentNode.nextSibling.remove(); return false"`)}One<p>${box('')}Two`,
    [CHECK],
  ],
  [
    'a checkbox with no size',
    `<label>${box('style="width: 0; height: 0"')}Gift</label>`,
    [CHECK, `{ expect: checked, target: ${IT} }`],
  ],
  [
    'a drop that only sends a write',
    `${CARD}<p ondragover="return false" ondrop="fetch('/api', { method: 'POST' })">Bin</p>`,
    [DRAG],
  ],
  [
    'a refused drop that is read back',
    `${CARD}<p>Bin</p>`,
    [DRAG, 'reload', '{ expect: order, target: { css: p }, value: [Card, Bin] }'],
  ],
])('%s passes', async (_, markup, steps) => {
  expect(await errorOn(markup, steps)).toBeUndefined();
});

test('a hidden checkbox is absent', async () => {
  expect(await errorOn(`Gift ${box('hidden')}`, [`{ expect: absent, target: ${IT} }`])).toBeUndefined();
});

test.each([
  ['input', '123'],
  ['textarea', '1\\n2'],
])('a full %s that blocks every key, Select All too, gets the whole text', async (tag, text) => {
  const field = `<${tag} aria-label="It" onkeydown="return value.length < 3 || event.key.length > 1"></${tag}>`;
  expect(await errorOn(field, [fill(text), has(text)])).toBeUndefined();
});

test('a select whose list never ends fails its step', async () => {
  const list = `<div role="listbox" aria-label="It" style="height: 20px; overflow: auto"
    onscroll="this.append(firstChild.cloneNode(true))">${'<div role="option" style="height: 20px">A</div>'.repeat(5)}</div>`;
  expect(await errorOn(list, [SELECT])).toContain('it has no such option in its first 300 screens');
}, 120_000);

test('a page that hangs during an action ends the replay', async () => {
  const field = input('onkeydown="while (event.isTrusted); return false"');
  await expect(errorOn(field, [fill('a')])).rejects.toThrow('it hung');
}, 120_000);
