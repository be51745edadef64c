import type { Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';

/** With nobody watching, the panel need not be drawn: that saves time, and it covers nothing in a screenshot. */
export async function hidePanel(page: Page, { extensionDir, chrome, auditPanel }: Config): Promise<void> {
  if (extensionDir && chrome.headless) await page.addInitScript(hide, auditPanel.panelId);
}

// Runs inside the page. An adopted sheet is no part of its DOM, and no content security policy forbids one.
function hide(id: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`#${CSS.escape(id)} { display: none !important }`);
  document.adoptedStyleSheets.push(sheet);
}
