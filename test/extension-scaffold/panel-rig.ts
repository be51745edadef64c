import { afterAll } from 'bun:test';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { scaffoldWith } from '../rig/extensions.ts';

/** A folder that is removed after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'audit-extension-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function startServer(pages) {
  return Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    fetch(request) {
      const page = pages[new URL(request.url).pathname] ?? '';
      return typeof page === 'function' ? page(request) : html(page);
    },
  });
}

/** Serves `pages` (path -> a body's HTML, or a handler) until the file's tests end, and returns the origin. */
export function servePages(pages) {
  const server = startServer(pages);
  afterAll(() => void server.stop(true));
  return server.url.origin;
}

export function html(body, headers = {}) {
  return new Response(`<!doctype html><title>Shop</title><body>${body}`, {
    headers: { 'content-type': 'text/html; charset=utf-8', ...headers },
  });
}

export async function openChrome(extensionDir, args = []) {
  const browser = await launchChrome({ executable: await findBrowser(), headless: true, extensionDir, args });
  afterAll(() => browser.close());
  return browser;
}

/** Presses Run as the runner does. Gives whether Run was disabled by the time the click returned. */
export function pressRun(tab, key, mode = 'page') {
  return tab.evaluate(
    ([key, mode]) => {
      localStorage.removeItem('audit-tracker');
      document.getElementById('audit-panel').dataset.attempt = 'k3f9x2';
      document.getElementById('audit-test-mode').value = mode;
      if (key) document.getElementById('audit-page-select').value = key;
      document.getElementById('audit-btn-run').click();
      return document.getElementById('audit-btn-run').disabled;
    },
    [key, mode],
  );
}

/** The tracker, once Run is enabled, in whichever document that is. */
export async function trackerWhenDone(tab) {
  const stored = await tab.waitForFunction(
    () => document.getElementById('audit-btn-run')?.disabled === false && localStorage.getItem('audit-tracker'),
    undefined,
    { polling: 10 },
  );
  return JSON.parse(await stored.jsonValue());
}

/** What a person reads on the panel. */
export function shown(tab) {
  return tab.evaluate(() => ({
    page: document.getElementById('audit-page-select').value,
    status: document.getElementById('audit-results-dash').textContent,
    isGreen: document.getElementById('audit-results-dash').className === 'audit-passed',
    lines: [...document.getElementById('audit-log').children].map((line) => line.textContent),
  }));
}

/** Runs by hand, with the mouse, and gives what the panel shows at the end. */
export async function runByHand(tab, { page, mode } = {}) {
  if (page) await tab.selectOption('#audit-page-select', page);
  if (mode) await tab.selectOption('#audit-test-mode', mode);
  await tab.click('#audit-btn-run', { noWaitAfter: true });
  await tab.waitForFunction(() => document.getElementById('audit-btn-run')?.disabled === false, null, { polling: 10 });
  return shown(tab);
}

/** Opens `url`, runs the page that the panel picks for it, and gives the record. */
export async function audit(tab, url, mode = 'page') {
  await tab.goto(url);
  await pressRun(tab, undefined, mode);
  return Object.values(await trackerWhenDone(tab))[0];
}

/** As `audit`, in a tab and at a port of its own, so that tests which mostly wait can run side by side. */
export async function auditApart(context, pages, path) {
  using server = startServer(pages);
  await using tab = await context.newPage();
  const record = await audit(tab, server.url.origin + path);
  return { ...record, tone: await tab.getAttribute('#audit-results-dash', 'class') };
}

/** `cases` maps a page key to `{ page, steps }`, served at `/<key>`. Gives the origin and the scaffold's folder. */
export function serveCases(cases, source = '') {
  const entries = Object.entries(cases);
  const checked = entries.filter(([, { steps }]) => steps);
  const pages = Object.fromEntries(entries.map(([key, { page }]) => [`/${key}`, page]));
  const routes = Object.fromEntries(checked.map(([key]) => [key, `/${key}`]));
  const tests = Object.fromEntries(checked.map(([key, { steps }]) => [key, steps]));
  return { origin: servePages(pages), pages, extensionDir: scaffoldWith(scratchFolder(), { routes, tests, source }) };
}

// Steps that judge the page as it is, unless they are given time.
export const PATIENT = 60_000;
export const seeText = (text, timeout = 0) => ({ action: 'verifyText', text, timeout });
export const seeElement = (selector, timeout = 0) => ({ action: 'verifyElement', selector, timeout });
export const press = (text, timeout = 0) => ({ action: 'clickButton', text, timeout });
