import type { Browser } from 'playwright-core';
import { presentHeaders } from '../../config/browsers.ts';
import { isLocal } from '../../config/dev-command.ts';
import type { Config } from '../../config/resolve.ts';
import type { Endpoint } from '../../config/schema.ts';
import { createRedactor } from '../../config/secrets.ts';
import { messageOf, SetupError } from '../../system/errors.ts';
import { cut } from '../../system/text.ts';
import { within } from '../../system/waiting.ts';
import { BrowserError } from '../browser-error.ts';
import { watchSharedWorkers } from '../page/shared-workers.ts';

type Protocol = 'playwright' | 'cdp';

const TIMEOUT = 20_000;

/** Connects, and checks that the browser can open a page. Rejects with a `BrowserError` for a problem that may be temporary. */
export async function connectTo(endpoint: Endpoint, config: Config): Promise<Browser> {
  const name = nameOf(endpoint.endpoint);
  const unreachable = (error: unknown): BrowserError =>
    new BrowserError(`${name} cannot be reached: ${causeOf(error, config)}`);
  const { browser, protocol } = await connectByEitherProtocol(endpoint, config).catch((error: unknown) =>
    Promise.reject(unreachable(error)),
  );

  const unusable = whyUnusable(browser, protocol, addressOf(endpoint.endpoint), config);
  const problem = unusable
    ? new SetupError(`The browser at ${name} ${unusable}`)
    : await within(TIMEOUT, getReady(browser)).then(
        (isReady) => (isReady ? undefined : unreachable('its browser does not answer')),
        unreachable,
      );
  if (!problem) return browser;
  browser.close().catch(() => {});
  throw problem;
}

/** The endpoint's protocol and host, for messages. The rest of its URL is left out, as it may hold a token. */
export function nameOf(endpoint: string | undefined): string {
  const { protocol, host } = addressOf(endpoint);
  return `${protocol}//${host}`;
}

/** Tries both Playwright's protocol and CDP, the likelier first. If both fail, rejects with the first error. */
async function connectByEitherProtocol(
  { endpoint, headers }: Endpoint,
  { appUrl }: Config,
): Promise<{ browser: Browser; protocol: Protocol }> {
  const { chromium } = await import('playwright-core');
  const url = addressOf(endpoint);
  const options = { headers: presentHeaders(headers), timeout: TIMEOUT };
  const connect = async (protocol: Protocol): Promise<{ browser: Browser; protocol: Protocol }> => ({
    protocol,
    browser: await (protocol === 'cdp'
      ? chromium.connectOverCDP(url.href, { ...options, noDefaults: true })
      : chromium.connect(url.href, { ...options, exposeNetwork: isLocal(appUrl) ? '<loopback>' : undefined })),
  });
  const isLikelyCdp = url.protocol.startsWith('http') || url.pathname.includes('/devtools/');
  return connect(isLikelyCdp ? 'cdp' : 'playwright').catch((error: unknown) => {
    if (/Timeout/.test(messageOf(error))) throw error;
    return connect(isLikelyCdp ? 'playwright' : 'cdp').catch(() => Promise.reject(error));
  });
}

function whyUnusable(browser: Browser, protocol: Protocol, url: URL, { appUrl }: Config): string | undefined {
  const engine = browser.browserType().name();
  if (engine !== 'chromium') return `is ${engine}. An endpoint has to offer Chrome, Edge or Chromium.`;
  // Only a Playwright server can tunnel requests back to this machine's localhost. A remote CDP browser cannot.
  const isOutOfReach = protocol === 'cdp' && isLocal(appUrl) && !isLocal(url.href);
  return isOutOfReach
    ? `cannot reach ${appUrl} on this machine. Use an appUrl that the remote browser can reach.`
    : undefined;
}

/** Opens a test page, since the endpoint's server may respond while its browser does not. */
async function getReady(browser: Browser): Promise<true> {
  await (await browser.newPage()).close();
  await watchSharedWorkers(browser);
  return true;
}

function addressOf(endpoint: string | undefined): URL {
  if (!endpoint) throw new SetupError('An endpoint in browsers is empty. Is the environment variable behind it set?');
  const url = URL.parse(endpoint);
  if (url && /^(ws|http)s?:$/.test(url.protocol)) return url;
  throw new SetupError(
    'An endpoint in browsers is not a valid address. It must begin with ws://, wss://, http:// or https://.',
  );
}

function causeOf(error: unknown, config: Config): string {
  const message = createRedactor(config).redact(messageOf(error).replace(/\b(ws|http)s?:\/\/\S+ ?/g, ''));
  const [, server, client] = /server version: v([\d.]+).*client version: v([\d.]+)/s.exec(message) ?? [];
  if (/JSON/.test(message)) return 'it answers, but is neither a Playwright server nor a CDP address';
  if (server)
    return `it runs Playwright ${server}, and the runner needs ${client}. Run that version, or give a CDP address`;
  return cut(message.replace(/^\S+: (WebSocket error: )?|\.?\n.*/gs, ''), 200);
}
