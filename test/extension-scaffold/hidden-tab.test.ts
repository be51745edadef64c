import { expect, test } from 'bun:test';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { html, PATIENT, press, scratchFolder, seeText, serveCases } from './panel-rig.ts';

const profile = scratchFolder();

// Playwright keeps every tab visible and unthrottled, so this Chrome is driven over its bare debugging pipe.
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
  return { send, [Symbol.asyncDispose]: close };
}

const report = Promise.withResolvers();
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
  report: {
    page: async (request) => {
      report.resolve(await request.json());
      return html('');
    },
  },
});

test('a run waits, clicks, crosses to the next page and times out in a hidden tab', async () => {
  await using chrome = await openBareChrome();
  await chrome.send('Extensions.loadUnpacked', { path: extensionDir });
  await chrome.send('Target.createTarget', { url: `${origin}/basket`, background: true });
  expect(await report.promise).toMatchObject({
    visibility: 'hidden',
    basket: { passCount: 3, errors: ['Text not found: "Refund"'], complete: true },
  });
});
