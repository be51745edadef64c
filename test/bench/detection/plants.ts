// The ways in which the proxy can change one page.

/** What to send in place of an answer, or undefined if there was nothing to change. */
type Changed = string | Response | undefined;

export type Plant = {
  /** A part of the address of a request that the page sends. Without it, the plant changes the page itself. */
  request?: string;
  change(body: string, fetchFromApp: (address: string) => Promise<Response>): Changed | Promise<Changed>;
};

/** A plant that counts only if it makes a difference. */
function rewrite(change: (body: string) => string, request?: string): Plant {
  return {
    request,
    change(body) {
      const changed = change(body);
      return changed === body ? undefined : changed;
    },
  };
}

export function replaceText(pattern: string | RegExp, replacement): Plant {
  return rewrite((html) => html.replace(pattern, replacement));
}

export function edit(selector: string, change: (element: HTMLRewriterTypes.Element) => unknown): Plant {
  return rewrite((html) => new HTMLRewriter().on(selector, { element: (one) => void change(one) }).transform(html));
}

export const remove = (selector: string) => edit(selector, (element) => element.remove());
export const fill = (selector: string, html: string) =>
  edit(selector, (element) => element.setInnerContent(html, { html: true }));
export const prepend = (selector: string, html: string) =>
  edit(selector, (element) => element.prepend(html, { html: true }));
export const append = (selector: string, html: string) =>
  edit(selector, (element) => element.append(html, { html: true }));
export const setAttribute = (selector: string, name: string, value: string) =>
  edit(selector, (element) => element.setAttribute(name, value));
export const addStyle = (css: string) => append('head', `<style>${css}</style>`);

export function reverseRows(): Plant {
  return replaceText(/(?<=<tbody[^>]*>).*?(?=<\/tbody>)/gs, (rows) =>
    rows
      .split(/(?=<tr[ >])/)
      .reverse()
      .join(''),
  );
}

/** Serves another of the app's pages, such as an error screen, with the status 200. */
export function serveInstead(address: string): Plant {
  return { change: async (_, fetchFromApp) => (await fetchFromApp(address)).text() };
}

export function delay(ms: number, request?: string): Plant {
  return { request, change: (body) => Bun.sleep(ms).then(() => body) };
}

export function answerWith(request: string, body: string, init?: ResponseInit): Plant {
  return { request, change: () => new Response(body, init) };
}

/** Starts an answer and never ends it. */
export function stall(request: string): Plant {
  return { request, change: () => new Response(new ReadableStream({ start: (stream) => stream.enqueue('{') })) };
}

export function editJson(request: string, change: (data) => unknown): Plant {
  return {
    request,
    change(body) {
      const data = JSON.parse(body);
      const before = JSON.stringify(data);
      change(data);
      return JSON.stringify(data) === before ? undefined : JSON.stringify(data);
    },
  };
}

/** Changes a file that the page names. It gets an address of its own, because routes share the browser's cache. */
export function asset(path: string, change: Plant['change']): Plant[] {
  const address = `${path}?build=${crypto.randomUUID()}`;
  return [
    replaceText(new RegExp(`${RegExp.escape(path)}[^"]*`, 'g'), address),
    // The proxy knows a request's page by its Referer, which some apps turn off.
    { change: (html) => html.replace('content="no-referrer"', 'content="same-origin"') },
    { request: address, change },
  ];
}

/**
 * For a single-page app: runs `change` in the page on each element that matches, as soon as it is drawn.
 * The page then tells the proxy, so a selector that matches nothing is noticed.
 */
export function whenDrawn(selector: string, change: (element: HTMLElement) => unknown): Plant[] {
  const receipt = `/receipt-${crypto.randomUUID()}`;
  const script = `<script>{
    const changed = new Set();
    new MutationObserver(() => {
      for (const element of document.querySelectorAll(${JSON.stringify(selector)})) {
        if (changed.has(element)) continue;
        changed.add(element);
        (${change})(element);
        if (changed.size === 1) fetch('${receipt}');
      }
    }).observe(document, { childList: true, subtree: true });
  }</script>`;
  // First in the head, since a content security policy covers only what follows it.
  return [prepend('head', script), answerWith(receipt, '')];
}
