// The browsing tools that claude has in learn, review and fix.
import { expect, test } from 'bun:test';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { onlyShows } from '../../src/browser/view/only-shows.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { newDriverContext } from '../../src/drivers/driver-context.ts';
import { Viewer } from '../../src/flows/viewing/viewer.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { serveApp } from '../rig/app.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';
import { refOf } from '../rig/claude/flow-models.ts';
import { Project, until } from '../rig/project.ts';

test('links are followed, and neither a press nor a second load changes anything', async () => {
  const writes = [];
  const record = ({ method }, { pathname }) => void writes.push(`${method} ${pathname}`) ?? 'Done';
  const show = (path, init) =>
    `fetch('${path}', ${init}).then((answer) => answer.text()).then((text) => document.body.append(text))`;
  await using app = serveApp({
    '/': `<h1>Invoices</h1><a href="/editor">Editor</a> <a href="/editor" target="_blank">In a tab</a>
      <a href="/help" onclick="event.preventDefault(); fetch('/seen-help')">Help</a> <a href="/sends-itself">Receipt</a>
      <a href="/invoices/7/s1" data-confirm="Sure?">Put away</a>
      <button onclick="fetch('/invoices/7/s2')">Mark paid</button>
      <button role="tab" onclick="${show('/history')}">History</button>
      <script type="speculationrules">{ "prefetch": [{ "urls": ["/invoices/7/s3"] }] }</script>
      <script>onpagehide = () => navigator.sendBeacon('/left')</script>`,
    '/editor': `<h1>Editor</h1><script>${show('/drafts', "{ method: 'POST' }")}</script>`,
    '/drafts': (request, url) => record(request, url) && new Response('Draft 41'),
    '/help': '<h1>How it works</h1><a href="">Delete</a>',
    '/late': `<h1>Late</h1><script>setTimeout(() => { ${show('/history')}; }, 1000)</script>`,
    '/history': () => new Response('Sent in May'),
    '/sends-itself': `<h1>One moment</h1><form action="/receipts"></form>
      <script>onload = () => document.forms[0].submit()</script>`,
    '*': record,
  });
  await using project = new Project();
  const config = resolveConfig({
    appUrl: app.url,
    driver: 'direct',
    browsers: [QUICKEST_CHROME],
    routes: { main: ['/'] },
  });
  const context = newDriverContext(config, stateFolder(project.path('.runner')));
  await using viewer = new Viewer(context, AbortSignal.timeout(100_000));
  const press = async (element) => {
    await viewer.open({ route: '/' });
    const blocked = await viewer.press(refOf(await viewer.look(), element).ref);
    return [blocked, await viewer.look()];
  };
  const showing = (text) => expect.stringContaining(text);

  expect(await press('link "Editor"')).toEqual([[], showing('Draft 41')]);
  expect(await press('link "In a tab"')).toEqual([[], showing('Draft 41')]);
  expect(await press('link "Help"')).toEqual([[], showing('How it works')]);
  expect(await viewer.open({ route: '/help' })).toBeUndefined();
  expect(await press('link "Receipt"')).toEqual([[], showing('One moment')]);
  await viewer.open({ route: '/late' });
  await until(async () => (await viewer.look()).includes('Sent in May'));
  expect(await press('tab "History"')).toEqual([[], showing('Sent in May')]);
  expect(await press('button "Mark paid"')).toEqual([['GET /invoices/7/s2'], showing('Invoices')]);
  expect(await press('link "Put away"').catch(String)).toContain('is not pressed, since it may destroy');
  expect(await viewer.open({ route: '/invoices/7/s1' }).catch(String)).toContain('is not opened, since it may destroy');
  expect(await viewer.open({ route: '/invoices/7/bezahlt' }).catch(String)).toContain('is not opened');
  expect(writes).toEqual(['POST /drafts']);

  viewer.forgetLoads();
  await viewer.open({ route: '/editor' });
  expect(writes).toEqual(['POST /drafts', 'POST /drafts']);
});

test('a tab, a pager, a sort, a search and an expander are told from other controls', async () => {
  const shows = [
    '<button id=it role=tab><span>Verlauf</span></button>',
    '<nav aria-label=Pagination><ul><li><button id=it>2</button></li></ul></nav>',
    '<ul class=nav-tabs><li><a id=it href=#>Verlauf</a></li></ul>',
    '<div class=pagination><button id=it class=page-link>Weiter</button></div>',
    '<button id=it>Load more…</button>',
    '<table><tr><th aria-sort=none><button id=it>Name</button></th></tr></table>',
    '<form><input type=search><button id=it>Los</button></form>',
    '<details><summary id=it>Mehr</summary></details>',
    '<div id=it role=menu aria-expanded=false><span>English</span></div>',
  ];
  const others = [
    '<button id=it>Archive</button>',
    '<button id=it>Next</button>',
    '<div class=pagination><button>2</button><button id=it>Alle gelesen</button></div>',
    '<ul class=nav-tabs><li><button id=it class=btn>Archive</button></li></ul>',
    '<ul class=nav-tabs><li><div class=dropdown-menu><a id=it href=#>Archive</a></div></li></ul>',
    '<table><tr><th><button id=it>Archive all</button></th></tr></table>',
    '<div class=paginated><table><tr><td><button id=it>Archive</button></td></tr></table></div>',
    '<form><input type=search><button>Los</button><button id=it>Archive all</button></form>',
    '<a id=it href=/post-new.php aria-haspopup=true>New</a>',
    '<button id=it aria-haspopup=false>Archive</button>',
    '<button id=it aria-haspopup=true aria-pressed=false>Star</button>',
    '<div id=it role=menu aria-expanded=true><div>Nederlands</div></div>',
    '<div id=it aria-haspopup=true><div role=menuitem>Nederlands</div></div>',
  ];
  await using browser = await launchChrome({ executable: QUICKEST_CHROME, headless: true });
  const page = await browser.newPage();
  const found = [];
  for (const markup of [...shows, ...others]) {
    await page.setContent(markup);
    if (await page.locator('#it').evaluate(onlyShows)) found.push(markup);
  }
  expect(found).toEqual(shows);
});
