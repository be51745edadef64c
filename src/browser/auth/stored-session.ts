import type { BrowserContext, Page } from 'playwright-core';
import { z } from 'zod';
import { describeReadError } from '../../config/problems.ts';
import { SetupError } from '../../system/errors.ts';
import { readStrictText } from '../../system/files.ts';

const item = z.object({ name: z.string(), value: z.string() });
const cookie = z.looseObject({
  ...item.shape,
  domain: z.string().min(1),
  path: z.string().default('/'),
  expires: z.union([z.literal(-1), z.number().min(0).max(253_402_300_799)]).default(-1),
  httpOnly: z.boolean().default(false),
  secure: z.boolean().default(false),
  sameSite: z.enum(['Strict', 'Lax', 'None']).default('Lax'),
});
const origin = z.looseObject({
  origin: z.url(),
  localStorage: z.array(item).default([]),
  /** The runner's addition to the storage-state format. Playwright ignores this field. */
  sessionStorage: z.array(item).optional(),
  indexedDB: z.array(z.looseObject({ name: z.string() })).optional(),
});
export const storedSession = z.object({ cookies: z.array(cookie), origins: z.array(origin).default([]) });

/** The cookies and storage that keep a browser signed in, in the format of Playwright's storage-state files. */
export type StoredSession = z.output<typeof storedSession>;

/** The `sessionStorage` key under which the runner notes when it gave the tab its session. */
export const SESSION_MARK = 'claude-runner-session';

export function readSession(file: string, section: string): StoredSession {
  const unusable = (why: string): SetupError =>
    new SetupError(`The storage state of ${section}, ${file}, ${why}. Save it again: ${loginCommand(section)}`);

  let json: unknown;
  try {
    json = JSON.parse(readStrictText(file));
  } catch (error) {
    // The JSON parser's error message is not shown, because it could quote a secret cookie.
    if (error instanceof SyntaxError) throw unusable('is not valid JSON');
    if (error instanceof TypeError) throw unusable('is not UTF-8 text');
    throw unusable('is missing or cannot be read');
  }
  const parsed = storedSession.safeParse(json);
  if (parsed.success) return parsed.data;
  throw unusable(`is not in Playwright's form { cookies, origins } (${describeReadError(parsed.error)})`);
}

/** Moves a session's storage and cookies to another address of the app. Cookies ignore ports, so only another host changes them. */
export function withOriginMoved(session: StoredSession, fromUrl: string, toUrl: string): StoredSession {
  const [from, to] = [new URL(fromUrl), new URL(toUrl)];
  return {
    cookies: session.cookies.map((one) =>
      isSentTo(one, from) && !isSentTo(one, to) ? { ...one, domain: to.hostname } : one,
    ),
    origins: session.origins.map((one) => (one.origin === from.origin ? { ...one, origin: to.origin } : one)),
  };
}

/** Which of the app's addresses a session was saved at. Storage decides first, because it tells ports apart. */
export function addressOfSession({ cookies, origins }: StoredSession, urls: string[]): string | undefined {
  return (
    urls.find((url) => origins.some(({ origin }) => origin === new URL(url).origin)) ??
    urls.find((url) => cookies.some((one) => isSentTo(one, new URL(url))))
  );
}

function isSentTo({ domain }: { domain: string }, { hostname }: URL): boolean {
  return domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : domain === hostname;
}

export function loginCommand(section: string): string {
  return `claude-runner login ${/^[\w.-]+$/.test(section) ? section : Bun.$.escape(section)}`;
}

/** Reads the cookies and storage of the page's browser context, plus the page's own `sessionStorage`. */
export async function captureSession(page: Page): Promise<StoredSession> {
  const session = storedSession.parse(await page.context().storageState({ indexedDB: true }));
  const tab = await page
    .evaluate(() => ({ origin: location.origin, items: Object.entries<string>(sessionStorage) }))
    .catch(() => undefined);
  if (!tab?.items.length) return session;

  const sessionStorageItems = tab.items
    .filter(([name]) => name !== SESSION_MARK)
    .map(([name, value]) => ({ name, value }));
  const own = session.origins.find(({ origin }) => origin === tab.origin) ?? { origin: tab.origin, localStorage: [] };
  const others = session.origins.filter((other) => other !== own);
  return { ...session, origins: [...others, { ...own, sessionStorage: sessionStorageItems }] };
}

/**
 * Puts the session's `sessionStorage` into each tab of a context, once for each tab. The items of `replaced`, the session
 * that the context had before, are removed.
 */
export async function shareSessionStorage(
  context: BrowserContext,
  session: StoredSession,
  replaced?: StoredSession,
): Promise<void> {
  const itemsAt = (origin: string, { origins }: StoredSession) =>
    origins.find((one) => one.origin === origin)?.sessionStorage;
  for (const origin of new Set([...session.origins, ...(replaced?.origins ?? [])].map((one) => one.origin))) {
    const [items, old] = [itemsAt(origin, session), replaced && itemsAt(origin, replaced)];
    if (!items && !old) continue;
    await context.addInitScript(
      ({ origin, items, old, sharedAt, mark }) => {
        if (location.origin !== origin || Number(sessionStorage.getItem(mark)) >= sharedAt) return;
        for (const { name } of old) sessionStorage.removeItem(name);
        for (const { name, value } of items) sessionStorage.setItem(name, value);
        sessionStorage.setItem(mark, String(sharedAt));
      },
      { origin, items: items ?? [], old: old ?? [], sharedAt: Date.now(), mark: SESSION_MARK },
    );
  }
}
