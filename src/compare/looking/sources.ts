// Reads what a version's server sends for a page, without rendering it.

import type { Request } from 'playwright-core';
import type { Role } from '../../browser/auth/session-store.ts';
import { leadsToSignIn } from '../../browser/auth/sign-in-page.ts';
import type { Visit } from '../../browser/visit.ts';
import { isAppUrl } from '../../config/app-address.ts';
import type { Config } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import { fetchFromApp } from '../../recovery/health.ts';
import { hashOf } from '../../system/hash.ts';
import { within } from '../../system/waiting.ts';
import type { Fetch } from '../probe.ts';
import { fingerprintOf, varyingPlaces, wordsIn } from './markup.ts';

/** Everything that a rendered page was made from. */
export interface PageSources {
  words: string[];
  /** The places in the HTML that differ between two requests. */
  varying: string[];
  /** A hash of its scripts, styles and data. */
  resources: string;
  /** The page asked for data, or has a frame. */
  loadsMore: boolean;
  /** One of its scripts may load another on demand, which is then not part of `resources`. */
  importsLater: boolean;
  /** The browser's own headers, since an app may answer each device or language differently. */
  headers: Record<string, string>;
}

interface Fetched {
  status: number;
  location: string;
  body: string;
}

const BODY_TIMEOUT = 2000;
const MAX_BYTES = 20 * 1024 * 1024;

export class Sources {
  /** The hash of each script and stylesheet, by URL. */
  readonly #files = new Map<string, Promise<{ hash: string; importsLater: boolean } | undefined>>();

  constructor(private readonly config: Config) {}

  /** The sources of the visit's page. Undefined if one cannot be read, or if a plain request gets another page. */
  async ofPage({ tab, role, signal }: Visit): Promise<PageSources | undefined> {
    const { url = '', response } = tab.document ?? {};
    if (!response?.ok() || !isAppUrl(url, this.config)) return undefined;
    const sent = await response.request().allHeaders();
    const names = ['user-agent', 'accept', 'accept-language'];
    const headers = Object.fromEntries(names.flatMap((name) => (sent[name] ? [[name, sent[name]]] : [])));
    const requests = tab.requests.filter((request) => isAppUrl(request.url(), this.config));
    const ofType = (types: RegExp): Request[] => requests.filter((request) => types.test(request.resourceType()));
    const more = ofType(/^(fetch|xhr|document|eventsource)$/).filter((request) => request !== response.request());
    const [html, again, files, data] = await Promise.all([
      bodyOf(response.request()),
      this.#fetch(url, role, headers, signal),
      Promise.all(ofType(/^(script|stylesheet)$/).map((request) => this.#fileAt(request.url(), role, signal))),
      Promise.all(more.map(bodyOf)),
    ]);
    if (html === undefined || !again || files.includes(undefined) || data.includes(undefined)) return undefined;

    const words = this.#wordsIn(html);
    const varying = varyingPlaces(words, this.#wordsIn(again.body));
    const hashes = [...files.map((file) => file?.hash), ...data.map((body = '') => fingerprintOf(this.#wordsIn(body)))];
    const importsLater = html.includes('import(') || files.some((file) => file?.importsLater);
    const resources = hashOf([...new Set(hashes)].sort());
    return varying && { words, varying, resources, loadsMore: more.length > 0, importsLater, headers };
  }

  /**
   * A hash of the server's answer, and of the scripts that it names. Undefined if the page has to be rendered: the answer
   * may be due to an outage or an ended session, or it redirects to another page, which may differ.
   */
  async fingerprint({ path, varying, headers }: Fetch, role: Role, signal: AbortSignal): Promise<string | undefined> {
    const url = routeUrl(this.config.appUrl, path);
    const answer = await this.#fetch(url, role, headers, signal);
    if (!answer) return undefined;
    const { status, location, body } = answer;
    const target = location && URL.parse(location, url)?.href;
    const asksToSignIn = status === 401 || (target && leadsToSignIn(target, role, this.config));
    const isRefusal = status === 403 || (role.account.role === '' && (asksToSignIn || status === 404));
    if (isRefusal) return fingerprintOf(this.#wordsIn(`${status} ${location}`));
    if (status !== 200) return undefined;
    // Another role or record may get a script that the screen's first page lacks.
    const scripts = scriptsIn(body, url).filter((script) => isAppUrl(script, this.config));
    const files = await Promise.all(scripts.map((script) => this.#fileAt(script, role, signal)));
    if (files.includes(undefined)) return undefined;
    return hashOf([fingerprintOf(this.#wordsIn(body), varying), ...files.map((file) => file?.hash)]);
  }

  #fileAt(url: string, role: Role, signal: AbortSignal): Promise<{ hash: string; importsLater: boolean } | undefined> {
    return this.#files.getOrInsertComputed(url, async () => {
      const answer = await this.#fetch(url, role, { accept: url.includes('.css') ? 'text/css' : '*/*' }, signal);
      // A refusal may be due to the role, and a failure to an outage.
      if (answer?.status !== 200) this.#files.delete(url);
      const code = answer?.body.replaceAll(new URL(this.config.appUrl).host, '') ?? '';
      return answer && { hash: hashOf(`${answer.status} ${code}`), importsLater: code.includes('import(') };
    });
  }

  async #fetch(
    url: string,
    role: Role,
    headers: Record<string, string>,
    signal: AbortSignal,
  ): Promise<Fetched | undefined> {
    const { hostname, origin, pathname } = new URL(url);
    // The app's headers and passwords go only to its own address. A token that works once must stay with the browser.
    if (origin !== new URL(this.config.appUrl).origin || !role.sharing.isShared) return undefined;
    const cookie = (role.session?.cookies ?? [])
      .filter(({ domain, path }) => `.${hostname}`.endsWith(domain.replace(/^\.?/, '.')) && pathname.startsWith(path))
      .map(({ name, value }) => `${name}=${value}`)
      .join('; ');
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(this.config.navigationTimeout)]);
    try {
      const all = { ...headers, 'accept-encoding': 'identity', ...(cookie && { cookie }) };
      const response = await fetchFromApp(this.config, url, deadline, all);
      const isTooLarge = Number(response.headers.get('content-length')) > MAX_BYTES;
      if (isTooLarge || response.headers.has('content-encoding')) return void (await response.body?.cancel());
      return { status: response.status, location: response.headers.get('location') ?? '', body: await response.text() };
    } catch {
      signal.throwIfAborted();
      return undefined;
    }
  }

  #wordsIn(body: string): string[] {
    return wordsIn(body, this.config.appUrl);
  }
}

/** Whether both versions made a page from the same HTML, scripts, styles and data. */
export function haveSameSources(base: PageSources, head: PageSources): boolean {
  const isSameHtml = fingerprintOf(base.words, base.varying) === fingerprintOf(head.words, base.varying);
  return isSameHtml && base.resources === head.resources;
}

/** The URLs of the scripts that the HTML of the page at `url` names. */
function scriptsIn(html: string, url: string): string[] {
  const urls: string[] = [];
  const element = (script: HTMLRewriterTypes.Element): void => {
    const found = URL.parse(script.getAttribute('src')?.replaceAll('&amp;', '&') ?? '', url);
    if (found) urls.push(found.href);
  };
  new HTMLRewriter().on('script[src]', { element }).transform(html);
  return urls;
}

async function bodyOf(request: Request): Promise<string | undefined> {
  const read = async (): Promise<string | undefined> => (await request.response())?.text();
  return within(BODY_TIMEOUT, read()).catch(() => undefined);
}
