// The audit panel is in the page's DOM, but is not part of the app. It is hidden here, so that code which reads a
// page's visible content does not have to exclude it.

import type { BrowserContext } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import type { Tab } from './page/tab.ts';

const SHOWN = 'data-runner-shows';

export async function hidePanelIn(context: BrowserContext, { auditPanel }: Config): Promise<void> {
  await context.addInitScript(keepHidden, { id: auditPanel.panelId, shown: SHOWN });
}

/** Shows the audit panel while `work` runs, unless the browser is headless. */
export async function withPanelShown<Value>(tab: Tab, config: Config, work: () => Promise<Value>): Promise<Value> {
  if (config.chrome.headless) return work();
  const show = (isShown: boolean): Promise<unknown> =>
    tab.call((name, force) => document.documentElement.toggleAttribute(name, force), SHOWN, isShown);
  await show(true);
  const value = await work();
  await show(false);
  return value;
}

// Runs inside the page. Hides the panel with an inline style, which overrides its CSS and which the app cannot drop as
// it could a stylesheet.
function keepHidden({ id, shown }: { id: string; shown: string }): void {
  new MutationObserver(() => {
    const style = document.getElementById(id)?.style;
    if (!document.documentElement?.hasAttribute(shown)) style?.setProperty('display', 'none', 'important');
    else if (style?.display === 'none') style.removeProperty('display');
  }).observe(document, { subtree: true, childList: true, attributeFilter: [shown] });
}
