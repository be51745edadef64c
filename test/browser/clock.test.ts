import { afterAll, describe, expect, test } from 'bun:test';
import { serveApp } from '../rig/app.ts';
import { HAS_FIREFOX } from '../rig/browsers.ts';
import { browsersFor } from '../rig/visits.ts';

const app = serveApp({
  '/': '<h1>Today</h1><script>first = Date.now()</script><iframe src="/inner"></iframe><iframe srcdoc="Hi"></iframe>',
  '/inner': '<p>Inner</p>',
  '/late': `<h1>Wait</h1><script>const start = new Date(); setTimeout(() => (waited = new Date() - start), 4000)</script>`,
});
const browsers = browsersFor({ appUrl: app.url, clock: '2001-03-14 09:00', timezone: 'Asia/Tokyo' });
const START = Date.UTC(2001, 2, 14);
afterAll(async () => {
  await browsers[Symbol.asyncDispose]();
  await app[Symbol.asyncDispose]();
});
const hourIn = (frame) => frame.evaluate(() => `${new Date().toDateString()} ${new Date().getHours()}`);

describe.each([undefined, ...(HAS_FIREFOX ? ['firefox'] : [])])('in the browser %p', (browser) => {
  test('every way to ask for the time gives the clock, and other dates stay as they are', async () => {
    await using visit = await browsers.open('/', { browser });
    const read = await visit.page.evaluate(() => {
      class Later extends Date {}
      const year = new Intl.DateTimeFormat('en', { year: 'numeric' });
      return {
        years: [
          ...[new Date(first), new Later(), new Date(Date()), new Date(performance.timeOrigin)].map((date) =>
            date.getFullYear(),
          ),
          ...[year.format(), year.formatToParts()[0].value, window.Temporal?.Now.plainDateISO().year ?? 2001].map(
            Number,
          ),
        ],
        others: [new Date(0).getTime(), year.format(0), new Later() instanceof Later, new Date().constructor === Date],
        zone: year.resolvedOptions().timeZone,
      };
    });
    expect(read).toEqual({ years: Array(7).fill(2001), others: [0, '1970', true, true], zone: 'Asia/Tokyo' });
  });

  test('frames and popups have the clock, which runs on over a reload', async () => {
    await using visit = await browsers.open('/', { browser, policy: 'flow' });
    const { page } = visit;
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open('/inner'))]);
    await popup.waitForSelector('p');
    expect(await Promise.all([...page.frames(), popup].map(hourIn))).toEqual(Array(4).fill('Wed Mar 14 2001 9'));
    const before = await page.evaluate(() => Date.now());
    await page.reload();
    expect(await page.evaluate('first')).toBeGreaterThanOrEqual(before);
  });

  test("a script's cookie expires by the page's clock", async () => {
    await using visit = await browsers.open('/', { browser });
    const cookies = await visit.page.evaluate(async () => {
      const set = (name, days) =>
        Reflect.set(document, 'cookie', `${name}=1; expires=${new Date(Date.now() + days * 864e5).toUTCString()}`);
      for (const name of ['kept', 'removed']) set(name, 1);
      set('removed', -1);
      await cookieStore.set({ name: 'stored', value: '1', expires: Date.now() + 864e5 });
      return (await cookieStore.getAll()).map(({ name }) => name).sort();
    });
    expect(cookies).toEqual(['kept', 'stored']);
  });

  test('the look-ahead moves the clock on from there', async () => {
    await using visit = await browsers.open('/late', { browser });
    await visit.lookAhead();
    expect(await visit.page.evaluate('waited')).toBeWithin(3990, 600_000);
    expect(await hourIn(visit.page)).toBe('Wed Mar 14 2001 9');
  });
});

test('the clock starts again for each visit of a reused tab', async () => {
  await (await browsers.open('/inner'))[Symbol.asyncDispose]();
  const openedAt = Date.now();
  await using visit = await browsers.open('/inner');
  const now = await visit.page.evaluate(() => Date.now());
  expect(visit.hasNewTab).toBe(false);
  expect(now - START).toBeWithin(0, Date.now() - openedAt + 5);
});
