import type { BrowserContext } from 'playwright-core';
import type { Rule } from './rules.ts';

/**
 * Handles two kinds of request that rules would miss: speculation-rule prefetches, which bypass interception, and
 * self-submitting GET forms, which look like redirects. Returns a rule to add to the context's request gate.
 */
export async function preventHiddenRequests(context: BrowserContext): Promise<Rule> {
  await context.addInitScript(exposeGetForms);
  return preventSpeculation(context);
}

/** Prevents only the prefetches of speculation rules, for a context in which forms must work normally. */
export async function preventSpeculation(context: BrowserContext): Promise<Rule> {
  await context.addInitScript(withoutSpeculationRules);
  // A response header can name a file of speculation rules too.
  const files = new Set<string | undefined>();
  context.on('response', (response) => {
    for (const [, file = ''] of response.headers()['speculation-rules']?.matchAll(/"(.*?)"/g) ?? [])
      files.add(URL.parse(file, response.url())?.href);
  });
  return ({ url }) => (files.has(url) ? { kind: 'abort' } : undefined);
}

// Runs inside the page.
function withoutSpeculationRules(): void {
  new MutationObserver(() => {
    for (const rules of document.querySelectorAll('script[type=speculationrules i]')) rules.remove();
  }).observe(document, { childList: true, subtree: true });
}

// Runs inside the page. Turns a GET form that is submitted before any real click or key into a POST, so that it is blocked.
function exposeGetForms(): void {
  let wasUsed = false;
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, ({ isTrusted }) => (wasUsed ||= isTrusted), { capture: true });
  const expose = (form: EventTarget | null): void => {
    if (wasUsed || !(form instanceof HTMLFormElement)) return;
    if (!/^(post|dialog)$/i.test(form.getAttribute('method') ?? '')) form.setAttribute('method', 'post');
  };
  const { submit } = HTMLFormElement.prototype;
  HTMLFormElement.prototype.submit = function () {
    expose(this);
    submit.call(this);
  };
  addEventListener('submit', (event) => event.defaultPrevented || expose(event.target));
}
