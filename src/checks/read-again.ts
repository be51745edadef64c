// Opens an extra page for a check, such as the same route as a new visitor sees it.

import { type PageLoad, recordLoad } from '../browser/gate/page-load.ts';
import { hasDevTools } from '../browser/page/tab.ts';
import type { Visit } from '../browser/visit.ts';
import { looksLikeAction } from '../config/hazards.ts';
import { routeUrl } from '../config/routes.ts';
import { isBug } from '../system/errors.ts';
import { within } from '../system/waiting.ts';
import type { CheckContext } from './page-check.ts';
import { PageReader } from './page-reader.ts';

type Read<Value> = (reader: PageReader, status: number) => Promise<Value>;

/** Opens `path` in a second tab with the same cookies, and calls `read`. Undefined if the page did not open. */
export async function readInNewTab<Value>(
  path: string,
  context: CheckContext,
  read: Read<Value>,
): Promise<Value | undefined> {
  await using visit = await context.visit.openTab();
  return await openAndRead(visit, path, context, read);
}

/**
 * Opens the route again with only the role's session, and calls `read`. Write requests during the load get their
 * recorded responses instead of being sent. A route such as `/logout` is not opened again.
 */
export async function readAsNewVisitor<Value>(context: CheckContext, read: Read<Value>): Promise<Value | undefined> {
  if (looksLikeAction(context.route.path)) return undefined;
  const earlier = await recordLoad(context.tab.requests, context.config);
  // Firefox cannot hold writes back, so there a page that writes is not opened again.
  const canHoldWrites = hasDevTools(context.tab.page);
  if (!canHoldWrites && earlier.writes.length > 0) return undefined;
  await using visit = await context.visit.again(canHoldWrites ? 'look' : 'unguarded-look', { asNewVisitor: true });
  return await openAndRead(visit, context.route.path, context, read, earlier);
}

async function openAndRead<Value>(
  visit: Visit,
  path: string,
  { config, signal }: CheckContext,
  read: Read<Value>,
  earlier?: PageLoad,
): Promise<Value | undefined> {
  const run = async (): Promise<Value> => {
    await visit.goto(routeUrl(config.appUrl, path), { earlier });
    await visit.settle();
    return read(new PageReader(visit.tab, signal), visit.tab.document?.response?.status() ?? 0);
  };
  return within(config.navigationTimeout / 2 + config.settle, run()).catch((error: unknown) => {
    if (isBug(error)) throw error;
    return undefined;
  });
}
