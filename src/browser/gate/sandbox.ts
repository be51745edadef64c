// Keeps the pages of a sandboxed copy of the app away from the other servers on this machine, such as the user's own API.

import { lookup } from 'node:dns/promises';
import { networkInterfaces } from 'node:os';
import type { BrowserContext } from 'playwright-core';
import { isLoopback, portOf } from '../../config/app-address.ts';
import { within } from '../../system/waiting.ts';
import type { Rule } from './rules.ts';

/** The `fix` command searches a job's stored errors for this phrase. */
export const REFUSED_BY_SANDBOX = 'was refused by the sandbox';

export interface PageSandbox {
  /** The localhost ports that pages may reach, including the app's own. Set only for a sandboxed copy of the app. */
  reachablePorts?: readonly number[];
}

const LOOKUP_TIMEOUT = 5000;

/** For each host name that has been looked up, whether it resolves to this machine. */
const localNames = new Map<string, boolean>();

export function sandboxRule(sandbox: PageSandbox, lookUp = addressesOf): Rule {
  return async ({ url }) => {
    const { hostname } = new URL(url);
    if (isOnClosedPort(url, sandbox) && !isLoopback(hostname) && !localNames.has(hostname)) {
      const addresses = await within(LOOKUP_TIMEOUT, lookUp(hostname));
      // The DNS lookup timed out, so the host could be this machine. Abort, and look it up again on the next request.
      if (!addresses) return { kind: 'abort' };
      localNames.set(hostname, addresses.some(isOfThisMachine));
    }
    return sandboxRefusal(url, sandbox) ? { kind: 'abort' } : undefined;
  };
}

/** If the sandbox blocks the URL, returns the reason and remedy, worded to follow the URL in a message. */
export function sandboxRefusal(url: string, sandbox: PageSandbox): string | undefined {
  if (!isOnClosedPort(url, sandbox)) return undefined;
  const { hostname } = new URL(url);
  if (!isLoopback(hostname) && !localNames.get(hostname)) return undefined;
  return [
    REFUSED_BY_SANDBOX,
    'If it is part of the app, start it with the copy, on {port:NAME}',
    `To use that server itself, add ${hostname}:${portOf(url)} to fix.sandbox.connect, or its origin to appOrigins`,
  ].join('. ');
}

/**
 * Adds Chrome flags that make localhost unresolvable on blocked ports, since interception misses WebSockets. The user's
 * own `--host-resolver-rules` are merged in, because Chrome uses only the last such flag.
 */
export function withSandboxArgs(args: readonly string[], appUrl: string, { reachablePorts }: PageSandbox): string[] {
  if (!reachablePorts) return [...args];
  const flag = '--host-resolver-rules=';
  const usersRules = args.findLast((arg) => arg.startsWith(flag))?.slice(flag.length);
  const hosts = ['localhost', '127.0.0.1', '[::1]', '0.0.0.0', new URL(appUrl).hostname].filter(isLoopback);
  const open = reachablePorts.flatMap((port) => [
    ...hosts.map((host) => `MAP ${host}:${port} ${host}`),
    `MAP *.localhost:${port} localhost`,
  ]);
  const closed = [
    'localhost',
    'localhost.',
    '*.localhost',
    '*.localhost.',
    '127.*.*.*',
    '0.0.0.0',
    '::1',
    '::',
    '::ffff:*',
  ];
  const rules = [...open, ...closed.map((host) => `MAP ${host} ^NOTFOUND`), usersRules].filter(Boolean);
  return [...args, flag + rules.join(',')];
}

/** Blocks sandbox-refused WebSockets in a remote browser, which gets no launch flags. Workers are not covered. */
export async function closeSockets(context: BrowserContext, sandbox: PageSandbox): Promise<void> {
  await context.routeWebSocket(
    ({ href }) => sandboxRefusal(href, sandbox) !== undefined,
    (socket) => socket.close({ code: 1008, reason: 'Refused by the sandbox. See fix.sandbox.connect and appOrigins.' }),
  );
}

function isOnClosedPort(url: string, { reachablePorts }: PageSandbox): boolean {
  if (!reachablePorts || !/^(http|ws)s?:/.test(url) || !URL.canParse(url)) return false;
  return !reachablePorts.includes(portOf(url));
}

async function addressesOf(hostname: string): Promise<string[]> {
  const found = await lookup(hostname.replace(/^\[|\]$/g, ''), { all: true }).catch(() => []);
  return found.map(({ address }) => address);
}

/** Whether the IP address is loopback, or belongs to one of this machine's network interfaces. */
function isOfThisMachine(address: string): boolean {
  const interfaces = Object.values(networkInterfaces()).flatMap((addresses = []) => addresses);
  return isLoopback(address) || interfaces.some((own) => own.address === address);
}
