import { choosesScreen, isId, parametersOf, pathOf, purposeOf, segmentsOf } from '../config/address-parts.ts';

/**
 * A path with more children than this probably holds records (`/users/ada`, `/users/bob`), and not different screens.
 * The limit is higher directly under `/`.
 */
const MOST_SIBLINGS = { top: 100, below: 25 };
/** The pages under a path are different screens, not records, if this many of them have distinct forms and tables. */
const LEAST_STRUCTURES = { count: 3, share: 1 / 3 };

/** A place in a URL where values vary: the segment after a path such as `/users`, or one query parameter. */
interface Parent {
  /** Maps each value seen here to the screen-selecting parameters (such as `do=edit`) that it first appeared with. */
  children: Map<string, string>;
  /**
   * The parameter picks a record. In `?id=faq&do=edit` and `?id=faq&do=history`, `id` picks a record and `do` picks a
   * screen.
   */
  namesRecord?: boolean;
}

/** How many pages under one `Parent` were opened, and the distinct sets of fields and columns that they had. */
interface Shown {
  opened: number;
  structures: Set<string>;
}

/** Works out which parts of an address name a record, such as the 17 in `/users/17/edit` or the faq in `?id=faq&do=edit`. */
export class Patterns {
  readonly #parents = new Map<string, Parent>();
  readonly #shown = new Map<string, Shown>();
  readonly #declared: [pattern: string, matcher: RegExp][];
  readonly #literal: Set<string>;

  /** `declared` are the routes of a file-based router, which show for certain where the parameters are. */
  constructor(declared: string[] = []) {
    this.#literal = new Set(declared.filter((route) => !route.includes('[')));
    this.#declared = declared
      .filter((route) => route.includes('['))
      .sort((a, b) => precedenceOf(a).localeCompare(precedenceOf(b)))
      .map((route) => [route, matcherOf(route)]);
  }

  note(route: string): void {
    const names = namesOf(route);
    for (const [depth, name] of names.entries()) this.#parent(folderOf(names, depth)).children.set(name, '');
    const parameters = parametersOf(route);
    const screen = `${parameters.filter(choosesScreen).sort()}`;
    for (const [name, value] of parameters) {
      const parent = this.#parent(parameterOf(names, name));
      const firstScreen = parent.children.get(masked(value)) || screen;
      parent.children.set(masked(value), firstScreen);
      parent.namesRecord ||= purposeOf(name) === 'unknown' && screen !== '' && screen !== firstScreen;
    }
  }

  /** Records that a route was opened. `structure` is equal for pages with the same form fields and table columns. */
  noteOpened(route: string, structure: string): void {
    const names = namesOf(route);
    const parameters = parametersOf(route).map(([name]) => variantsOf(route, name));
    const parents = parameters.length > 0 || names.length === 0 ? parameters : [folderOf(names, names.length - 1)];
    for (const key of parents) {
      const shown = this.#shown.getOrInsert(key, { opened: 0, structures: new Set() });
      shown.opened++;
      shown.structures.add(structure);
    }
  }

  /** A route's pattern for display, keeping only the values that pick a screen: `/users/:id?page&sort&tab=orders`. */
  patternOf(route: string): string {
    const parts = this.parametersOf(route).map((pair) => (pair[1].startsWith(':') ? pair[0] : withChoice(pair)));
    return withQuery(this.pathPatternOf(route), parts);
  }

  /**
   * A route with its record ids replaced by placeholders: `/users/:id?page=:id&tab=orders`. Routes of the same kind
   * differ only in their records.
   */
  kindOf(route: string): string {
    const names = namesOf(route);
    const isRecord = (name: string): boolean | undefined =>
      this.#parents.get(parameterOf(names, name))?.namesRecord && !this.#holdsScreens(variantsOf(route, name));
    const pairs = this.parametersOf(route).map(
      ([name, value]) => `${name}=${value !== ':id' && isRecord(name) ? ':name' : value}`,
    );
    return withQuery(this.pathPatternOf(route), pairs);
  }

  /** The key of a URL's sampling group: only a few URLs per group are opened. A page in a menu gets its own group. */
  groupOf({ route, menuLabel }: { route: string; menuLabel?: string }): string {
    const kind = this.kindOf(route);
    return menuLabel && isOneOfMany(kind) ? `${kind} ${menuLabel}` : kind;
  }

  /** A route's parameters, with a placeholder for each value that is an id or is one of too many to open. */
  parametersOf(route: string): [name: string, value: string][] {
    const names = namesOf(route);
    return parametersOf(route).map(([name, value]) => [
      name,
      this.#placeholder(parameterOf(names, name), masked(value), variantsOf(route, name)),
    ]);
  }

  pathPatternOf(route: string): string {
    const path = pathOf(route);
    if (this.#literal.has(path) || path.includes('[')) return path;
    const declared = this.#declared.find(([, matcher]) => matcher.test(path));
    if (declared) return declared[0];
    const names = namesOf(route);
    return `/${names.map((name, depth) => this.#placeholder(folderOf(names, depth), name)).join('/')}`;
  }

  #placeholder(key: string, name: string, shownKey = key): string {
    const parent = this.#parents.get(key);
    if (!parent || name === ':id') return name;
    const isCrowded = parent.children.size > MOST_SIBLINGS[/^\/(#!?)?$/.test(key) ? 'top' : 'below'];
    return isCrowded && !this.#holdsScreens(shownKey) ? ':name' : name;
  }

  #holdsScreens(key: string): boolean {
    const shown = this.#shown.get(key);
    if (!shown) return false;
    return shown.structures.size >= Math.max(LEAST_STRUCTURES.count, shown.opened * LEAST_STRUCTURES.share);
  }

  #parent(key: string): Parent {
    return this.#parents.getOrInsertComputed(key, () => ({ children: new Map() }));
  }
}

/** Whether a URL pattern has a placeholder only because its path has many children (`:name`), and has no real id. */
function isOneOfMany(kind: string): boolean {
  return kind.includes(':name') && !/:id|\[/.test(kind);
}

function masked(text: string): string {
  return isId(text) ? ':id' : text;
}

function namesOf(route: string): string[] {
  return segmentsOf(route).map(masked);
}

function folderOf(names: string[], depth: number): string {
  return `/${names.slice(0, depth).join('/')}`;
}

function parameterOf(names: string[], name: string): string {
  return `/${names.join('/')}?${name}`;
}

/** A key shared by the URLs of one screen that differ in the parameter `name`. Their pages show what it does. */
function variantsOf(route: string, name: string): string {
  const others = parametersOf(route).filter(([other]) => other !== name);
  return withQuery(parameterOf(namesOf(route), name), others.map(withChoice));
}

function withChoice(pair: [string, string]): string {
  return choosesScreen(pair) ? pair.join('=') : pair[0];
}

function withQuery(path: string, parts: string[]): string {
  return parts.length > 0 ? `${path}?${[...new Set(parts)].sort().join('&')}` : path;
}

/** A sort key in the order that routers match, segment by segment: a fixed name, then a parameter, then a catch-all. */
function precedenceOf(pattern: string): string {
  return pattern
    .split('/')
    .map((segment) => Number(segment.includes('[')) + Number(segment.includes('[...')))
    .join('');
}

function matcherOf(pattern: string): RegExp {
  const parts = pattern.split(/(\[[^\]]*\])/).map((part) => {
    if (part.startsWith('[...')) return '.+';
    return part.startsWith('[') ? '[^/]+' : RegExp.escape(part);
  });
  return new RegExp(`^${parts.join('')}$`);
}
