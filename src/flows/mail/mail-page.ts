// Turns a mail into a page that runs no script and loads nothing.
import { decodeHTMLAttribute } from 'entities/decode';
import type { Config } from '../../config/resolve.ts';
import { isTestOrigin } from '../../config/test-data.ts';
import type { Mail } from './inbox.ts';

/**
 * The page that a mail is written into. It needs no server, so a remote browser can open it too, and it has no origin, so
 * it shares no cookies with the app.
 */
export const MAIL_URL = 'data:text/html,mail';
export const POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'";
/** The policy does not cover a refresh, or a connection that the browser opens ahead of time. */
export const REMOVED =
  'script, meta, link, base, iframe, frame, object, embed, form, area, svg, math, template, noscript';

/** On a link that has been disabled, this attribute has the place that it led to. */
export const LED_TO = 'data-led-to';

/** The mail's page, with its subject as the heading. */
export function mailPage({ subject, html }: Mail, config: Config): string {
  const body = new HTMLRewriter()
    .on(REMOVED, {
      element: (element) => void (element.tagName === 'form' ? element.removeAndKeepContent() : element.remove()),
    })
    .on('[src], [srcset]', { element: (picture) => void picture.removeAttribute('src').removeAttribute('srcset') })
    .on('a[href]', { element: (link) => keepOnApp(link, config) })
    .transform(html);
  const title = Bun.escapeHTML(subject);
  const head = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><title>${title}</title>`;
  return `${head}<h1>${title}</h1>${body}`;
}

function keepOnApp(link: HTMLRewriterTypes.Element, config: Config): void {
  // The rewriter does not decode entities, and templates such as Mustache's write each slash as one.
  const url = URL.parse(decodeHTMLAttribute(link.getAttribute('href') ?? ''));
  link.removeAttribute('target').removeAttribute('ping').removeAttribute('download').removeAttribute(LED_TO);
  if (url?.host && isTestOrigin(url.href, config)) link.setAttribute('href', Bun.escapeHTML(url.href));
  else link.setAttribute('href', '#').setAttribute(LED_TO, Bun.escapeHTML(placeOf(url)));
}

/** Where a link leads, without the parts that may hold a token. */
function placeOf(url: URL | null): string {
  if (!url) return 'an address with no host';
  return url.host ? `${url.protocol}//${url.host}` : `a ${url.protocol} address`;
}
