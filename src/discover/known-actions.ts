import { SIGN_IN_PATH } from '../browser/auth/sign-in-page.ts';
import { idsIn, isId, parametersOf, pathOf, segmentsOf } from '../config/address-parts.ts';
import { HAZARD, hazardOf, type Link } from '../config/hazards.ts';
import { judgeStructure, namesScreen, wordAfterId } from '../config/link-structure.ts';
import { keyOf } from '../config/plain-address.ts';
import { asksForSignIn, type CrawlResult } from './crawl-result.ts';
import { WHY } from './reasons.ts';

/**
 * If this many records each have a different word after their id, the word is a slug and not an action, as in
 * `/products/7/kettle`.
 */
const LEAST_SLUGS = 3;
/** After this many action URLs under a path that has shown no real page, all URLs under that path count as actions. */
const ACTIONS_OF_FOLDER = 2;

/**
 * Tracks which URLs perform an action, such as a delete, instead of showing a page. A link's text and markup can reveal
 * more than its URL. A finding about `/tasks/7/toggle` applies to `/tasks/8/toggle` too, even if a sitemap or a
 * redirect leads there.
 */
export class KnownActions {
  /** For each path such as `/tasks`: the ids seen under it (`7`), the words after an id (`edit`), and their pairs. */
  readonly #records = new Map<string, Record<'ids' | 'words' | 'pairs', Set<string>>>();
  readonly #actionsInFolder = new Map<string, number>();

  /** `hazards` is shared by all roles. An entry of `undefined` means that a link has shown the address to be safe. */
  constructor(private readonly hazards: Map<string, string | undefined>) {}

  /**
   * The reason not to request an address, or undefined if it is safe. `HAZARD.doubtful` can still be cleared by a later
   * link.
   */
  hazardOf(route: string): string | undefined {
    const { hazards } = this;
    if (hazards.has(keyOf(route))) return hazards.get(keyOf(route));
    const hazard =
      hazardOf(route) ?? hazards.get(`answer ${siblingsOf(route)}`) ?? hazards.get(`folder ${folderOf(route)}`);
    if (hazard) return hazard;
    if (hazards.has(`links ${siblingsOf(route)}`)) return hazards.get(`links ${siblingsOf(route)}`);
    return judgeStructure(route) === 'doubtful' && !this.#endsInSlug(route) ? HAZARD.doubtful : undefined;
  }

  /** Records a URL's id and the word after it. Call this for all of a page's URLs before calling `noteLink` for any. */
  noteAddress(route: string): void {
    const { folder, id, word } = recordOf(route);
    if (!id) return;
    const records = this.#records.getOrInsert(folder, { ids: new Set(), words: new Set(), pairs: new Set() });
    records.ids.add(id);
    records.words.add(word);
    records.pairs.add(`${id}/${word}`);
  }

  noteLink(route: string, link: Link): void {
    const { hazards } = this;
    if (link.onlyAsks) hazards.set(keyOf(route), undefined);
    if (link.onlyAsks || link.sendsOtherMethod) return;
    const hazard = hazardOf(route, link);
    const siblings = `links ${siblingsOf(route)}`;
    if (hazard && hazard !== HAZARD.doubtful) hazards.set(keyOf(route), hazard);
    if (!hazard && judgeStructure(route, link) === 'screen') hazards.set(siblings, undefined);
    const isSlug = link.isRowTitle && !link.twin && this.#endsInSlug(route);
    if (hazard && hazard !== HAZARD.file && !isSlug && !hazards.has(siblings)) hazards.set(siblings, HAZARD.doubtful);
  }

  /** Records that an opened address turned out to be an action. */
  noteAction(route: string, why: string): void {
    this.hazards.set(`answer ${siblingsOf(route)}`, why);
    const count = (this.#actionsInFolder.get(folderOf(route)) ?? 0) + 1;
    this.#actionsInFolder.set(folderOf(route), count);
    if (count >= ACTIONS_OF_FOLDER) this.hazards.set(`folder ${folderOf(route)}`, HAZARD.changes);
  }

  noteScreen(route: string): void {
    this.#actionsInFolder.set(folderOf(route), Number.NEGATIVE_INFINITY);
    this.hazards.delete(`folder ${folderOf(route)}`);
  }

  #endsInSlug(route: string): boolean {
    const records = this.#records.get(recordOf(route).folder);
    if (!records || records.words.has('')) return false;
    const { ids, words, pairs } = records;
    return pairs.size >= LEAST_SLUGS && ids.size === pairs.size && words.size === pairs.size;
  }
}

/**
 * A key that is the same for one link across different records, such as `/tasks/7/toggle` and `/tasks/8/toggle`. A
 * plain page such as `/users/7` has a key of its own.
 */
export function siblingsOf(route: string): string {
  if (isPlainPage(route)) return keyOf(route);
  const segments = segmentsOf(route).map((segment) => (isId(segment) ? '*' : segment));
  // In `/posts/hello/publish`, the name `hello` is the record's id.
  if (segments.length > 2 && !segments.includes('*') && !route.includes('?')) segments.splice(-2, 1, '*');
  const query = parametersOf(route).map(([name, value]) =>
    isId(value) || /id$|^\//i.test(name) ? name : `${name}=${value}`,
  );
  return `/${segments.join('/')}?${query.sort().join('&')}`;
}

/** Whether a route looks like an ordinary page, such as `/users/7`: no verb, and no word after an id. */
function isPlainPage(route: string): boolean {
  return namesScreen(route) && !wordAfterId(route);
}

/** A key that is the same for addresses that differ only in their last segment, or only in their parameters' values. */
function folderOf(route: string): string {
  const names = parametersOf(route).map(([name]) => name);
  if (names.length > 0) return `${pathOf(route)}?${names.sort()}`;
  const segments = segmentsOf(route);
  return segments.length > 1 ? segments.slice(0, -1).join('/') : route;
}

function recordOf(route: string): { folder: string; id?: string; word: string } {
  const segments = segmentsOf(route);
  const at = segments.findIndex(isId);
  return { folder: segments.slice(0, at).join('/'), id: segments[at], word: segments.slice(at + 1).join('/') };
}

/**
 * Detects an action URL from its response, which is empty, is not HTML, or redirects back. Returns the reason, or
 * undefined for a normal page. `foundOn` is the page that links to `route`.
 */
export function actionShownBy(visit: CrawlResult, route: string, foundOn?: string): string | undefined {
  if (visit.kind === 'left-out' && visit.why === WHY.noContent) return visit.why;
  if (isPlainPage(route) || SIGN_IN_PATH.test(pathOf(route))) return undefined;
  // A response that is not HTML suggests an action, such as an endpoint that returns `{ "done": true }`.
  if (visit.kind === 'left-out') return visit.why === WHY.file ? visit.why : undefined;
  if (visit.landing !== 'elsewhere' || asksForSignIn(route, visit)) return undefined;
  return leadsBack(route, visit.landedOn, foundOn) ? WHY.leadsBack : undefined;
}

/**
 * Whether a redirect went back to the linking page, up to a parent path, or away from the record that the route names.
 */
function leadsBack(route: string, landedOn: string, foundOn?: string): boolean {
  const [from, to] = [segmentsOf(route), segmentsOf(landedOn)];
  const isAbove = to.every((segment, index) => segment === from[index]);
  // A redirect from `/users/7` to `/users` is not an action: the record may be missing, or forbidden to this role.
  if (isAbove && to.length > 0 && to.length === from.length - 1 && isId(from.at(-1) ?? '')) return false;
  if (foundOn !== undefined && pathOf(foundOn) === pathOf(landedOn)) return true;
  const ids = idsIn(route);
  if (ids.length > 0 && !ids.some((id) => idsIn(landedOn).includes(id))) return true;
  return isAbove && (from.length > 1 || route.includes('?'));
}
