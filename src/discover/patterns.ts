import { isId, parametersOf, pathOf, segmentsOf } from './addresses.ts';

/** A folder with more children than this may hold records, not screens. The top level is given more room. */
const MOST_SIBLINGS = { top: 100, below: 25 };
/** So many different forms and tables among a folder's pages show that they are screens after all. */
const LEAST_STRUCTURES = { count: 3, share: 1 / 3 };

/** A folder, or one parameter of a page. */
interface Parent {
  children: Set<string>;
  opened: number;
  structures: Set<string>;
}

/** Works out which parts of an address name a record, such as the 17 in `/users/17/edit`. */
export class Patterns {
  readonly #parents = new Map<string, Parent>();
  readonly #declared: [pattern: string, matcher: RegExp][];
  readonly #literal: Set<string>;

  /** `declared` are a file-based router's routes, which say for certain where the parameters are. */
  constructor(declared: string[] = []) {
    this.#literal = new Set(declared.filter((route) => !route.includes('[')));
    this.#declared = declared
      .filter((route) => route.includes('['))
      .sort((a, b) => vagueness(a).localeCompare(vagueness(b)))
      .map((route) => [route, matcherOf(route)]);
  }

  note(route: string): void {
    const names = namesOf(route);
    for (const [depth, name] of names.entries()) this.#parent(folderOf(names, depth)).children.add(name);
    for (const [name, value] of parametersOf(route)) this.#parent(parameterOf(names, name)).children.add(masked(value));
  }

  /** `structure` is equal for pages with the same fields and columns. */
  noteOpened(route: string, structure: string): void {
    const names = namesOf(route);
    const parameters = parametersOf(route).map(([name]) => parameterOf(names, name));
    const parents = parameters.length > 0 || names.length === 0 ? parameters : [folderOf(names, names.length - 1)];
    for (const key of parents) {
      this.#parent(key).opened++;
      this.#parent(key).structures.add(structure);
    }
  }

  /** With only the names of its parameters: `/users/:id?page&tab`. */
  patternOf(route: string): string {
    const names = parametersOf(route).map(([name]) => name);
    return withQuery(this.pathPatternOf(route), names);
  }

  /** With the values that name no record: `/users/:id?page=:id&tab=orders`. Addresses of one kind differ only in records. */
  kindOf(route: string): string {
    const pairs = this.parametersOf(route).map((pair) => pair.join('='));
    return withQuery(this.pathPatternOf(route), pairs);
  }

  parametersOf(route: string): [name: string, value: string][] {
    const names = namesOf(route);
    return parametersOf(route).map(([name, value]) => [
      name,
      this.#placeholder(parameterOf(names, name), masked(value)),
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

  #placeholder(key: string, name: string): string {
    const parent = this.#parents.get(key);
    if (!parent || name === ':id') return name;
    const { children, opened, structures } = parent;
    const isCrowded = children.size > MOST_SIBLINGS[/^\/(#!?)?$/.test(key) ? 'top' : 'below'];
    const holdsScreens = structures.size >= Math.max(LEAST_STRUCTURES.count, opened * LEAST_STRUCTURES.share);
    return isCrowded && !holdsScreens ? ':name' : name;
  }

  #parent(key: string): Parent {
    return this.#parents.getOrInsertComputed(key, () => ({ children: new Set(), opened: 0, structures: new Set() }));
  }
}

/** Whether only the number of its siblings suggests that a route of this kind is a record. */
export function isOneOfMany(kind: string): boolean {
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

function withQuery(path: string, parts: string[]): string {
  return parts.length > 0 ? `${path}?${[...new Set(parts)].sort().join('&')}` : path;
}

/** As routers rank them, segment by segment: a name, then a parameter, then a catch-all. */
function vagueness(pattern: string): string {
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
