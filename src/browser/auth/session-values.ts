// A session is the cookies, storage keys and databases that a role had after signing in. Their values may change.
import type { StoredSession } from './stored-session.ts';

type Origin = StoredSession['origins'][number];
type Item = { name: string; value?: string };

const AREAS = ['localStorage', 'sessionStorage', 'indexedDB'] as const;

export interface SessionChanges {
  /** The cookies and storage items whose values the page changed, keyed as in `itemsOf`. */
  changed: Map<string, Item>;
  /** The page removed or emptied one of the session's items, as signing out does. */
  hasLostItems: boolean;
}

/** Compares the session before (`given`) and after (`left`) a visit. Storage that `left` lacks counts as unread. */
export function changesTo(given: StoredSession, left: StoredSession): SessionChanges {
  const now = itemsOf(left);
  const wasRead = (key: string): boolean =>
    key.startsWith('cookie ') ||
    left.origins.some((origin) => AREAS.some((area) => origin[area] && key.startsWith(`${area} ${origin.origin} `)));
  const changes: SessionChanges = { changed: new Map(), hasLostItems: false };
  for (const [key, before] of itemsOf(given)) {
    const after = now.get(key);
    if (!wasRead(key)) continue;
    if (!after || (after.value === '' && before.value !== '')) changes.hasLostItems ||= !hasExpired(before);
    else if (!Bun.deepEquals(after, before)) changes.changed.set(key, after);
  }
  return changes;
}

export function withChanges(session: StoredSession, { changed }: SessionChanges): StoredSession {
  return changed.size === 0 ? session : mapItems(session, (key, item) => changed.get(key) ?? item);
}

/** Removes the items that pages have added since `earlier`. HttpOnly cookies stay, as only the server sets them. */
export function limitedTo(earlier: StoredSession, session: StoredSession): StoredSession {
  const known = itemsOf(earlier);
  return mapItems(session, (key, item) => (known.has(key) || ('httpOnly' in item && item.httpOnly) ? item : undefined));
}

/** The session's cookies, storage items and databases, by keys such as `localStorage <origin> <name>`. */
export function itemsOf(session: StoredSession): Map<string, Item> {
  const items = new Map<string, Item>();
  mapItems(session, (key, item) => items.set(key, item) && item);
  return items;
}

/** Whether a `Set-Cookie` header removes one of the session's cookies. */
export function removesCookie(header: string, { cookies }: StoredSession): boolean {
  const [, name, value] = /^\s*([^=]+)=([^;]*)/.exec(header) ?? [];
  const expires = Date.parse(/;\s*expires=([^;]+)/i.exec(header)?.[1] ?? '');
  const isRemoval = !value || value === '""' || /;\s*max-age=(0|-)/i.test(header) || expires < Date.now();
  return isRemoval && cookies.some((cookie) => cookie.name === name && cookie.value !== '');
}

function hasExpired(item: Item): boolean {
  return 'expires' in item && Number(item.expires) > 0 && Number(item.expires) * 1000 < Date.now();
}

function mapItems(session: StoredSession, map: (key: string, item: Item) => Item | undefined): StoredSession {
  const mapAll = <Kind extends Item>(items: Kind[], placeOf: (item: Kind) => string): Kind[] =>
    items.flatMap((item) => (map(`${placeOf(item)} ${item.name}`, item) as Kind | undefined) ?? []);
  const mapOrigin = (origin: Origin): Origin => {
    const areas = AREAS.filter((area) => origin[area]);
    const mapped = areas.map((area) => [area, mapAll<Item>(origin[area] ?? [], () => `${area} ${origin.origin}`)]);
    return { ...origin, ...Object.fromEntries(mapped) };
  };
  return {
    cookies: mapAll(session.cookies, ({ domain, path }) => `cookie ${domain} ${path}`),
    origins: session.origins.map(mapOrigin),
  };
}
