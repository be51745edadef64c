import type { AxeResults } from 'axe-core';
import type { Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import type { PageVerdict } from '../page-script/judge.ts';
import type { Check, Faults } from './faults.ts';

const CHECKS: Check[] = ['uncaughtErrors', 'consoleErrors', 'failedRequests', 'blankPage', 'accessibility'];
/** An app that renders in the browser gets this long to show something. */
const BLANK_PATIENCE = 3000;

/** Each check that is on and found nothing counts as one pass. */
export function pageVerdict(faults: Faults, { pageChecks }: Config): PageVerdict {
  const found = faults.list();
  // A page that an error left empty has one fault, not two.
  const causes = found.length > 1 ? found.filter(({ check }) => check !== 'blankPage') : found;
  const passed = CHECKS.filter((check) => pageChecks[check] && !found.some((fault) => fault.check === check));
  return { passCount: passed.length, errors: causes.map(({ message }) => message) };
}

/** An expression that tells whether the page is blank. */
export function blankSource({ pageChecks, auditPanel }: Config): string {
  return pageChecks.blankPage ? `(${staysBlank})(${JSON.stringify(auditPanel.panelId)}, ${BLANK_PATIENCE})` : 'false';
}

export async function checkAccessibility(page: Page, faults: Faults, { auditPanel }: Config): Promise<void> {
  const { source } = (await import('axe-core')).default;
  const panel = JSON.stringify(`[id=${JSON.stringify(auditPanel.panelId)}]`);
  // `define` and `module` are hidden, or axe would hand itself to the page's loader.
  const violations: AxeResults['violations'] = await page.evaluate(`((define, module) => {
    ${source};
    return axe.run({ exclude: [${panel}] }, { runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], iframes: false, resultTypes: ['violations'] });
  })().then((results) => results.violations)`);
  for (const { id, help, nodes } of violations) {
    const source = nodes.map(({ target }) => target.join(' ')).join(', ');
    faults.note(`axe       ${id} at ${source}`);
    faults.add({ check: 'accessibility', message: `Accessibility: ${help} (${id})`, source });
  }
}

// Runs inside the page.
async function staysBlank(panelId: string, patience: number): Promise<boolean> {
  const shows = (element: Element): boolean => {
    if (element.id === panelId || element.localName === 'nextjs-portal') return false;
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
    const isContent =
      hasText || element.matches('img,svg,canvas,video,iframe,embed,object,input,select,textarea,button');
    if (isContent && element.checkVisibility({ visibilityProperty: true })) return true;
    return [...element.children, ...(element.shadowRoot?.children ?? [])].some(shows);
  };
  const isBlank = (): boolean => document.contentType.includes('html') && !(document.body && shows(document.body));
  for (const end = Date.now() + patience; isBlank(); await new Promise((resolve) => setTimeout(resolve, 50))) {
    if (Date.now() > end) return true;
  }
  return false;
}
