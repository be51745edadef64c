// The browser never reports that the request for a shared worker's script has finished. Its event for a new worker is
// used instead.

import type { Browser, Page } from 'playwright-core';

type Listener = (scriptUrl: string) => void;

const watched = new WeakMap<Browser, { scriptUrls: Set<string>; listeners: Set<Listener> }>();

export async function watchSharedWorkers(browser: Browser): Promise<void> {
  const [scriptUrls, listeners] = [new Set<string>(), new Set<Listener>()];
  watched.set(browser, { scriptUrls, listeners });
  const session = await browser.newBrowserCDPSession();
  session.on('Target.targetCreated', ({ targetInfo: { url } }) => {
    scriptUrls.add(url);
    for (const listener of listeners) listener(url);
  });
  await session.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'shared_worker' }] });
}

/** Calls `listener` for each shared worker in the page's browser: those so far, and new ones until the page closes. */
export function onSharedWorker(page: Page, listener: Listener): void {
  const browser = page.context().browser();
  const workers = browser && watched.get(browser);
  if (!workers) return;
  for (const url of workers.scriptUrls) listener(url);
  workers.listeners.add(listener);
  page.once('close', () => workers.listeners.delete(listener));
}
