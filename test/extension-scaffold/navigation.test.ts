import { expect, test } from 'bun:test';
import {
  audit,
  auditApart,
  openChrome,
  PATIENT,
  press,
  pressRun,
  seeText,
  serveCases,
  trackerWhenDone,
} from './panel-rig.ts';

const leadsToReceipt = (page) => ({ page, steps: [press('Go'), seeText('Receipt', PATIENT), seeText('Paid')] });
const savesTo = (path, fields) => ({
  page: `<form method=post action=${path}><button>Save</button></form>`,
  steps: [{ ...press('Save'), ...fields }],
});
const JOURNEYS = {
  link: leadsToReceipt('<a href=/receipt>Go</a>'),
  form: leadsToReceipt('<form method=post action=/redirect><button>Go</button></form>'),
  delayed: leadsToReceipt(`<button onclick="setTimeout(() => location.assign('/receipt'), 50)">Go</button>`),
  replaced: leadsToReceipt(`<button onclick="location.replace('/receipt')">Go</button>`),
  reloaded: leadsToReceipt(`<button onclick="window.name = 'Receipt Paid'; location.reload()">Go</button>
    <script>document.write(name); name = ''</script>`),
  routed: leadsToReceipt(
    `<button onclick="history.pushState(0, '', '/receipt'); this.after(' Receipt Paid')">Go</button>`,
  ),
};
const { origin, pages, extensionDir } = serveCases(
  {
    receipt: { page: 'Receipt Paid', steps: [] },
    ...JOURNEYS,
    redirect: { page: () => Response.redirect('/receipt', 303) },
    missing: { page: () => new Response('Not found', { status: 404 }) },
    crash: { page: () => new Response('Server error', { status: 500 }) },
    refusal: { page: () => new Response('Enter a name', { status: 422 }) },
    enter: {
      page: '<form action=/enter><input type=password name=key><button>Go</button></form>',
      steps: [press('Go')],
    },
    'to-404': savesTo('/missing'),
    'to-expected-404': savesTo('/missing', { expectStatus: 404 }),
    'to-500': savesTo('/crash'),
    'to-422': savesTo('/refusal'),
    'to-sign-in': savesTo('/enter'),
    'late-to-500': { page: '<button>Go</button>', steps: [press('Go')] },
    never: { page: () => new Promise(() => {}) },
    old: { page: '<a href=/receipt>Go</a> Basket', steps: [press('Go'), seeText('Basket')] },
    last: { page: '<a href=/receipt>Go</a>', steps: [press('Go')] },
    waiting: { page: '<a href=/receipt>Go</a>', steps: [press('Go'), seeText('Never', PATIENT)] },
    staying: { page: '<button onclick=console.log(1)>Go</button>', steps: [press('Go'), seeText('Never', PATIENT)] },
    hanging: { page: '<a href=/never>Go</a>', steps: [press('Go'), seeText('Receipt')] },
    // As when the address bar takes over before the run has begun to wait for the click's page.
    overtaken: {
      page: `<button onclick="location.assign('/never'); window.dispatchEvent(new Event('beforeunload'))">Go</button>`,
      steps: [press('Go'), seeText('Go')],
    },
    overdue: { page: '<a href=/never>Go</a>', steps: [{ ...press('Go'), loadTimeout: 50 }, seeText('Go')] },
    custom: { page: '<a href=/receipt>Go</a>', steps: [{ action: 'clickAndWait' }, seeText('Paid')] },
  },
  `const CUSTOM_ACTIONS = {
    clickAndWait(step, { click, queryAll, waitFor }) {
      click(queryAll('a')[0]);
      return waitFor(() => false);
    },
  };`,
);
const browser = await openChrome(extensionDir);
const tab = await (await browser.newContext()).newPage();
const panelState = () =>
  tab.evaluate(() => ({
    isRunning: document.getElementById('audit-btn-run').disabled,
    attempt: document.getElementById('audit-panel').dataset.attempt,
    page: document.getElementById('audit-page-select').value,
  }));

test.concurrent.each(Object.keys(JOURNEYS))('the steps after a click run on the page it leads to: %s', async (key) => {
  expect(await auditApart(tab.context(), pages, `/${key}`)).toMatchObject({
    passCount: 3,
    errors: [],
    attempt: 'k3f9x2',
    complete: true,
  });
});

test('the page that a click leaves is not judged in place of the next', async () => {
  expect((await audit(tab, `${origin}/old`)).errors).toEqual(['Text not found: "Basket"']);
});

test('a run that ends on a navigating click is complete, and does not go on', async () => {
  expect(await audit(tab, `${origin}/last`)).toMatchObject({ passCount: 1, complete: true });
  await tab.waitForURL('**/receipt');
  expect(await panelState()).toEqual({ isRunning: false, attempt: 'k3f9x2', page: 'receipt' });
});

test.concurrent.each([
  ['to-404', 'audit-failed', { errors: ['A step led to /missing, which answers 404'] }],
  ['to-500', 'audit-failed', { errors: ['A step led to /crash, which answers 500'] }],
  ['to-sign-in', 'audit-partial', { errors: [], complete: false }],
  ['to-expected-404', 'audit-passed', { errors: [], complete: true }],
  ['to-422', 'audit-passed', { errors: [], complete: true }],
  ['enter', 'audit-passed', { errors: [], complete: true }],
])('the last click of %s ends as %s, on the panel and in the record', async (key, tone, record) => {
  expect(await auditApart(tab.context(), pages, `/${key}`)).toMatchObject({ ...record, tone });
});

test('an error page that comes just after the run is over is added to the record', async () => {
  expect((await audit(tab, `${origin}/late-to-500`)).failCount).toBe(0);
  await Promise.all([tab.waitForURL('**/crash'), tab.evaluate("location.assign('/crash')")]);
  expect((await trackerWhenDone(tab))['late-to-500'].failCount).toBe(1);
});

test('the next page mounts with the run in progress, and the route after it does not', async () => {
  await tab.goto(`${origin}/waiting`);
  await pressRun(tab);
  await tab.waitForURL('**/receipt');
  expect(await panelState()).toEqual({ isRunning: true, attempt: 'k3f9x2', page: 'waiting' });
  await tab.goto(`${origin}/link`);
  expect(await panelState()).toEqual({ isRunning: false, attempt: undefined, page: 'link' });
});

test.each(['staying', 'hanging', 'overtaken'])(
  'a run left %s after its click does not resume on another route',
  async (key) => {
    await tab.goto(`${origin}/${key}`);
    // A click that came after the next goto would cut it off.
    const clicked = key === 'staying' ? tab.waitForEvent('console') : tab.waitForRequest('**/never');
    await pressRun(tab);
    await clicked;
    await tab.goto(`${origin}/receipt`);
    expect(await panelState()).toEqual({ isRunning: false, attempt: undefined, page: 'receipt' });
    expect((await trackerWhenDone(tab))[key].complete).toBe(false);
  },
);

test('a custom action that its own click cuts short fails, and is not repeated', async () => {
  const errors = ['clickAndWait was cut short by a new page. End the action with its click'];
  expect(await audit(tab, `${origin}/custom`)).toMatchObject({ passCount: 1, errors, complete: true });
});

test('a next page that never loads is named', async () => {
  await tab.goto(`${origin}/overdue`);
  // Chrome holds back evaluations while a navigation is pending, so another tab reads the record.
  const reader = await tab.context().newPage();
  await reader.goto(`${origin}/receipt`);
  await pressRun(tab);
  await reader.waitForFunction(() => localStorage.getItem('audit-tracker')?.includes('did not load in 50 ms'));
  expect((await trackerWhenDone(reader)).overdue).toMatchObject({ failCount: 1, complete: false });
});
