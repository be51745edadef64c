import { ISOLATED_MARK } from '../engines/firefox/launch-firefox.ts';
import { hasDevTools, type Tab } from './tab.ts';

/** Adds an init script that shares the page's DOM but not its globals, like an extension's content script. */
export async function addIsolatedScript(tab: Tab, source: string): Promise<void> {
  if (!hasDevTools(tab.page)) return void (await tab.page.addInitScript(`${ISOLATED_MARK}${source}`));
  const cdp = await tab.cdp();
  await cdp.send('Page.enable');
  await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: 'claude-runner' });
}
