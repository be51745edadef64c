import { afterAll, expect, test } from 'bun:test';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { html, PATIENT, press, scratchFolder, seeText, serveCases } from './panel-rig.ts';

// Registered first, so that Chrome has exited before its profile is removed.
afterAll(() => chrome.close());
const profile = scratchFolder();

// Playwright keeps every tab visible and unthrottled, and turns the back-forward cache off. So this Chrome is driven over its bare debugging pipe.
async function openBareChrome() {
  const flags = ['--headless', '--no-sandbox', '--remote-debugging-pipe', '--enable-unsafe-extension-debugging'];
  const quiet = ['--no-first-run', '--disable-background-networking', '--disable-component-update'];
  const args = [...flags, ...quiet, `--user-data-dir=${profile}`, 'about:blank'];
  const chrome = spawn(await findBrowser(), args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  const answers = new EventEmitter();
  let unread = '';
  chrome.stdio[4].on('data', (chunk) => {
    const messages = (unread + chunk).split('\0');
    unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) answers.emit(String(message.id), message);
  });

  let lastId = 0;
  async function send(method, params) {
    const id = ++lastId;
    chrome.stdio[3].write(`${JSON.stringify({ id, method, params })}\0`);
    const [{ result, error }] = await once(answers, String(id));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  const close = () => Promise.all([once(chrome, 'exit'), send('Browser.close')]);
  return { send, close };
}

let report = Promise.withResolvers();
const { origin, extensionDir } = serveCases({
  basket: {
    page: `<a href=/receipt>Pay</a><script>
      onload = () => document.getElementById('audit-btn-run').click();
      setTimeout(() => document.body.append('Basket ' + document.visibilityState), 50)</script>`,
    steps: [seeText('Basket hidden', PATIENT), press('Pay'), seeText('Receipt'), seeText('Refund', 50)],
  },
  receipt: {
    page: `Receipt<script>
      new MutationObserver(() => {
        if (document.getElementById('audit-btn-run')?.disabled !== false) return;
        const body = JSON.stringify({ visibility: document.visibilityState, ...JSON.parse(localStorage['audit-tracker']) });
        fetch('/report', { method: 'POST', body });
      }).observe(document, { subtree: true, attributeFilter: ['disabled'] })</script>`,
  },
  home: {
    page: `<script>
      onload = () => setTimeout(() => location.assign('/waiting'));
      onpageshow = ({ persisted }) => persisted && setTimeout(() => {
        const { className, textContent } = document.getElementById('audit-results-dash');
        fetch('/report', { method: 'POST', body: JSON.stringify([className, textContent]) });
      })</script>`,
  },
  waiting: {
    page: `<script>onload = () => setTimeout(() => { document.getElementById('audit-btn-run').click(); history.back() })</script>`,
    steps: [seeText('Never', PATIENT)],
  },
  report: {
    page: async (request) => {
      report.resolve(await request.json());
      return html('');
    },
  },
});

const chrome = await openBareChrome();
await chrome.send('Extensions.loadUnpacked', { path: extensionDir });

test('Back to a page from the cache shows the run as interrupted', async () => {
  await chrome.send('Target.createTarget', { url: `${origin}/home` });
  expect(await report.promise).toEqual(['audit-partial', 'waiting: Interrupted · 0 passed · 0 failed · 1 not run']);
});

test('a run waits, clicks, crosses to the next page and times out in a hidden tab', async () => {
  report = Promise.withResolvers();
  await chrome.send('Target.createTarget', { url: `${origin}/basket`, background: true });
  expect(await report.promise).toMatchObject({
    visibility: 'hidden',
    basket: { passCount: 3, errors: ['Text not found: "Refund"'], complete: true },
  });
});
