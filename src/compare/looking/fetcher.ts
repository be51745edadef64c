// Asks a version's server for pages and files, with no browser.

import type { Role } from '../../browser/auth/session-store.ts';
import { leadsToSignIn } from '../../browser/auth/sign-in-page.ts';
import type { Config } from '../../config/resolve.ts';
import { fetchFromApp } from '../../recovery/health.ts';
import { hashOf } from '../../system/hash.ts';

/** Who asks. */
export interface Asker {
  role: Role;
  /** The browser's own headers, since an app may answer each device or language differently, or tie a session to them. */
  headers: Record<string, string>;
  signal: AbortSignal;
}

export interface Answer {
  status: number;
  /** The headers that decide what a browser does with the body. */
  headers: Record<string, string>;
  body: string;
}

export interface FetchedFile {
  /** Covers the status, and the code of a script or a stylesheet. Pictures and fonts are not compared. */
  hash: string;
  /** It may load another script on demand. */
  importsLater: boolean;
}

const HEADERS = ['location', 'refresh', 'content-type', 'content-disposition', 'content-security-policy'];
const MAX_BYTES = 20 * 1024 * 1024;

export class Fetcher {
  readonly #files = new Map<string, Promise<FetchedFile | undefined>>();

  constructor(private readonly config: Config) {}

  /** Undefined if the answer may be due to an outage or an ended session, or if it redirects to a page that may differ. */
  async page(url: string, asker: Asker): Promise<Answer | undefined> {
    const answer = await this.#fetch(url, asker);
    if (!answer || answer.status === 200) return answer;
    const { role } = asker;
    const target = answer.headers.location && URL.parse(answer.headers.location, url)?.href;
    const isRefusal = target ? leadsToSignIn(target, role, this.config) : [401, 403, 404].includes(answer.status);
    if (!isRefusal) return undefined;
    return role.account.role === '' || (await this.#hasSession(url, answer, asker)) ? answer : undefined;
  }

  /** Each file is fetched once for each role, since a server may write a role's settings into a script. */
  file(url: string, asker: Asker): Promise<FetchedFile | undefined> {
    const key = `${asker.role.account.role} ${url}`;
    return this.#files.getOrInsertComputed(key, async () => {
      // A dev server answers a request for a stylesheet with a script, unless it accepts only CSS.
      const accept = url.includes('.css') ? 'text/css' : '*/*';
      const answer = await this.#fetch(url, { ...asker, headers: { ...asker.headers, accept } });
      // A refusal may be due to the role, and a failure to an outage.
      if (answer?.status !== 200) this.#files.delete(key);
      if (!answer) return undefined;
      const type = answer.headers['content-type'] ?? '';
      const isCode = answer.status === 200 && !/^(image|font|audio|video)\//.test(type);
      const code = isCode ? answer.body.replaceAll(new URL(url).host, '') : '';
      return { hash: hashOf([answer.status, type, code]), importsLater: code.includes('import(') };
    });
  }

  /** Whether the role's session still works, although `url` has been refused. */
  async #hasSession(url: string, refusal: Answer, asker: Asker): Promise<boolean> {
    const { role } = asker;
    if (role.guardedUrl) return (await this.#fetch(role.guardedUrl, asker))?.status === 200;
    const forVisitor = await this.#fetch(url, { ...asker, role: { ...role, session: undefined } });
    return forVisitor !== undefined && forVisitor.status !== refusal.status;
  }

  async #fetch(url: string, { role, headers, signal }: Asker): Promise<Answer | undefined> {
    const { hostname, origin, pathname } = new URL(url);
    // The app's headers and passwords go only to its own address. A token that works once must stay with the browser.
    if (origin !== new URL(this.config.appUrl).origin || !role.sharing.isShared) return undefined;
    const cookie = (role.session?.cookies ?? [])
      .filter(({ domain, path }) => `.${hostname}`.endsWith(domain.replace(/^\.?/, '.')) && pathname.startsWith(path))
      .map(({ name, value }) => `${name}=${value}`)
      .join('; ');
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(this.config.navigationTimeout)]);
    try {
      const all = { ...headers, ...(cookie && { cookie }) };
      const response = await fetchFromApp(this.config, url, deadline, all, { decompress: true });
      if (Number(response.headers.get('content-length')) > MAX_BYTES) return void (await response.body?.cancel());
      const kept = Object.fromEntries([...response.headers].filter(([name]) => HEADERS.includes(name)));
      return { status: response.status, headers: kept, body: await response.text() };
    } catch {
      signal.throwIfAborted();
      return undefined;
    }
  }
}
