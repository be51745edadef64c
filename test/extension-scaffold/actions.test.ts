import { expect, test } from 'bun:test';
import { audit, html, openChrome, PATIENT, press, seeElement, seeText, serveCases } from './panel-rig.ts';

const HIDDEN = {
  script: '<script>"%"</script>',
  comment: '<!-- % -->',
  template: '<template>%</template>',
  noscript: '<noscript>%</noscript>',
  attribute: '<p hidden>%</p>',
  display: '<div style="display:none"><p>%</p></div>',
  visibility: '<p style="visibility:hidden">%</p>',
  opacity: '<div style="opacity:0"><p>%</p></div>',
  collapsed: '<div style="height:0;overflow:hidden">%</div>',
  offscreen: '<p style="position:absolute;left:-9999px">%</p>',
  details: '<details><summary>More</summary>%</details>',
  dialog: '<dialog>%</dialog>',
  password: '<input type=password value="%">',
  input: '<input type=hidden value="%">',
};
const SHOWN = {
  'Total: 12 kg': '<p>Total:\n  <b>1</b>2&nbsp;kg</p>',
  SHOUTED: '<p style="text-transform:uppercase">shouted</p>',
  'In shadow': '<div><template shadowrootmode=open>In <slot></slot></template>shadow</div>',
  Typed: '<input value=Typed>',
  Unwrapped: '<div style="display:contents">Unwrapped</div>',
  Revealed: '<div style="visibility:hidden"><p style="visibility:visible">Revealed</p></div>',
  'Far below': '<p style="margin-top:5000px">Far below</p>',
  'Größe 注文': '<p>Größe 注文</p>',
};
const hiddenTexts = Object.keys(HIDDEN).map((way) => `secret-${way}`);
const SHOP = '<h1>Orders</h1><li>One</li><button disabled>Pay</button>';
const under = (policy) => ({
  page: () => html(SHOP, { 'content-security-policy': policy }),
  steps: [seeText('Orders'), { action: 'isStyled' }],
});

const { origin, extensionDir } = serveCases(
  {
    failing: {
      page: SHOP,
      steps: [
        seeElement('table'),
        { ...seeText('Refunds'), name: 'Lists refunds' },
        press('Ship'),
        press('Pay'),
        { action: 'countElements', selector: 'li', min: 3, timeout: 0 },
        { action: 'countElements', selector: 'li', min: 1, timeout: 0 },
      ],
    },
    mistaken: {
      page: SHOP,
      steps: [
        { action: 'toString' },
        seeText(' '),
        { action: 'countElements', selector: 'li' },
        seeText('x', '5s'),
        null,
        seeElement('li['),
      ],
    },
    custom: { page: SHOP, steps: ['passes', 'fails', 'throws', 'forgets', 'waitsAsync'].map((action) => ({ action })) },
    hidden: {
      page: Object.entries(HIDDEN)
        .map(([way, markup]) => markup.replace('%', `secret-${way}`))
        .join(''),
      steps: hiddenTexts.map((text) => seeText(text)),
    },
    shown: { page: Object.values(SHOWN).join(''), steps: Object.keys(SHOWN).map((text) => seeText(text)) },
    empty: { page: '', steps: [seeText('Abort'), seeElement('select'), seeElement('body > *'), press('Abort')] },
    buttons: {
      page: `<body onclick="out.append(event.target.id + ';')"><p id=out></p>
        <button id=longer>Save all</button><button id=unseen hidden>Save</button><button id=exact>Save</button>
        <input id=input type=button value=Send><button id=icon aria-label=Close>×</button>`,
      steps: [press('Save'), press('Send'), press('Close'), seeText('exact;input;icon;')],
    },
    late: {
      page: `<button id=pay disabled>Pay</button><script>
        setTimeout(() => document.body.append('Arrived'), 1500);
        setTimeout(() => { pay.disabled = false }, 1600)</script>`,
      steps: [{ action: 'verifyText', text: 'Arrived' }, press('Pay', PATIENT)],
    },
    strict: under("default-src 'none'; script-src 'none'; style-src 'none'"),
    trusted: under("require-trusted-types-for 'script'; trusted-types 'none'"),
  },
  `const CUSTOM_ACTIONS = {
    passes: (step, { hasText }) => hasText('Orders'),
    fails: async () => 'The total is wrong',
    throws() { throw new Error('boom'); },
    forgets() {},
    waitsAsync: (step, { waitFor }) => waitFor(async () => false),
    isStyled: () => getComputedStyle(document.getElementById('audit-panel')).position === 'fixed',
  };`,
);
const tab = await (await openChrome(extensionDir)).newPage();
const run = (key) => audit(tab, `${origin}/${key}`);

test('each failed step says what was wrong, and the later steps still run', async () => {
  const errors = [
    'Element not found: table',
    'Lists refunds: Text not found: "Refunds"',
    'Button not found: "Ship"',
    'Button is disabled: "Pay"',
    'Expected at least 3 of li, found 1',
  ];
  expect(await run('failing')).toMatchObject({ passCount: 1, failCount: 5, errors, complete: true });
});

test('a step that is written wrongly fails with the mistake', async () => {
  expect((await run('mistaken')).errors).toEqual([
    'Unknown action: "toString"',
    'Script error in verifyText: the step needs a text',
    'Script error in countElements: min must be a whole number',
    'Script error in verifyText: timeout must be a number of milliseconds',
    'Unknown action: "undefined"',
    expect.stringMatching(/^Script error in verifyElement: .*not a valid selector/),
  ]);
});

test('a custom action passes only by returning true', async () => {
  expect((await run('custom')).errors).toEqual([
    'The total is wrong',
    'Script error in throws: boom',
    'forgets returned undefined, not true',
    'Script error in waitsAsync: the function given to waitFor must not be async',
  ]);
});

test('text that a person cannot read is not found', async () => {
  expect((await run('hidden')).errors).toEqual(hiddenTexts.map((text) => `Text not found: "${text}"`));
});

test('text that a person can read is found, however it is marked up', async () => {
  expect(await run('shown')).toMatchObject({ passCount: Object.keys(SHOWN).length, errors: [] });
});

test('no action sees the panel', async () => {
  expect(await run('empty')).toMatchObject({ passCount: 0, failCount: 4, complete: true });
});

test('clickButton takes the visible button whose label fits best', async () => {
  expect(await run('buttons')).toMatchObject({ passCount: 4, errors: [] });
});

test('steps wait for content that arrives 1.5 s after load', async () => {
  expect(await run('late')).toMatchObject({ passCount: 2, errors: [] });
});

test.each(['strict', 'trusted'])('the panel is styled and runs under a %s content security policy', async (key) => {
  expect(await run(key)).toMatchObject({ passCount: 2, errors: [] });
});
