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

const TIMEOUT = 20_000;

/** Connects to a Playwright server or a CDP address, whichever it turns out to be. */
export async function connectTo({ endpoint, headers: given }: Endpoint, config: Config): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  const url = addressOf(endpoint);
  const options = { headers: presentHeaders(given), timeout: TIMEOUT };
  // Only a Playwright server can pass requests back to this machine.
  const isAppOutOfReach = isLocal(config.appUrl) && !isLocal(url.href);
  const toServer = (): Promise<Browser> =>
    chromium.connect(url.href, { ...options, exposeNetwork: isLocal(config.appUrl) ? '<loopback>' : undefined });
  const overCdp = async (): Promise<Browser> => {
    const browser = await chromium.connectOverCDP(url.href, { ...options, noDefaults: true });
    return isAppOutOfReach
      ? refuse(browser, `cannot reach ${config.appUrl} on this machine. Give an appUrl that it can.`)
      : browser;
  };
  const refuse = async (browser: Browser, why: string): Promise<never> => {
    await browser.close();
    throw new SetupError(`The browser at ${nameOf(endpoint)} ${why}`);
  };

  const [first, second] =
    /^https?:$/.test(url.protocol) || url.pathname.includes('/devtools/') ? [overCdp, toServer] : [toServer, overCdp];
  const browser = await first().catch(async (error: unknown) => {
    if (error instanceof SetupError) throw error;
    const other = /Timeout/.test(messageOf(error))
      ? undefined
      : await within(TIMEOUT, second()).catch(rethrowSetupError);
    if (other) return other;
    throw new BrowserError(`${nameOf(endpoint)} cannot be reached: ${causeOf(error, config)}`);
  });
  const engine = browser.browserType().name();
  return engine === 'chromium'
    ? browser
    : refuse(browser, `is ${engine}. An endpoint has to offer Chrome, Edge or Chromium.`);
}

/** An endpoint as messages name it. The rest of its address may hold a token. */
export function nameOf(endpoint: string | undefined): string {
  const { protocol, host } = addressOf(endpoint);
  return `${protocol}//${host}`;
}

function addressOf(endpoint: string | undefined): URL {
  if (!endpoint) throw new SetupError('An endpoint in browsers is empty. Is the environment variable behind it set?');
  const url = URL.parse(endpoint);
  if (url && /^(ws|http)s?:$/.test(url.protocol)) return url;
  throw new SetupError('An endpoint in browsers is no address. It must begin with ws://, wss://, http:// or https://.');
}

function rethrowSetupError(error: unknown): undefined {
  if (error instanceof SetupError) throw error;
}

function causeOf(error: unknown, config: Config): string {
  const message = createRedactor(config).redact(messageOf(error).replace(/\b(ws|http)s?:\/\/\S+ ?/g, ''));
  const [, server, client] = /server version: v([\d.]+).*client version: v([\d.]+)/s.exec(message) ?? [];
  if (server)
    return `it runs Playwright ${server}, and the runner needs ${client}. Run that version, or give a CDP address`;
  return cut(message.replace(/^\S+: (WebSocket error: )?|\.?\n.*/gs, ''), 200);
}
