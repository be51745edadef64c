const ID = /^(-?\d[\d.:_-]*|[\da-f-]{16,}|(?=.*\d.*\d)(?=.*[a-z])[\w-]{16,}|[a-z]{1,5}[_-]?\d{3,})$/i;
/** Of one pattern. */
const SAMPLES = 3;
/** A folder with more children than this holds records, not screens. The top level is given more room. */
const MOST_SIBLINGS = { top: 100, below: 25 };
/** Of one page: how many sets of parameter names, and how many wordy values of each set. */
const MOST_QUERIES = { shapes: 3, values: 12 };

/** Groups look-alike routes, such as `/users/17/edit` and `/users/18/edit`, and lets a few of each through. */
export class Sampler {
  readonly #children = new Map<string, Set<string>>();
  readonly #taken = new Map<string, Set<string>>();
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

  /** Routes that come together are all noted before any is taken, so that their number shows. */
  note(routes: string[]): void {
    for (const route of routes) {
      let parent = '';
      for (const segment of segmentsOf(route)) {
        const name = ID.test(segment) ? ':id' : segment;
        this.#children.getOrInsertComputed(parent, () => new Set()).add(name);
        parent += `/${name}`;
      }
    }
  }

  patternOf(route: string): string {
    const names = [...new Set(queryOf(route).keys())].sort();
    return this.#pathPattern(route) + (names.length > 0 ? `?${names.join('&')}` : '');
  }

  /** Whether the route is among the samples of its pattern. */
  takes(route: string): boolean {
    const pattern = this.patternOf(route);
    const page = this.#pathPattern(route);
    if (pattern === page) return this.#hasRoom(pattern, route, SAMPLES);
    // `?view=orders` may well be another screen; `?sort=2` on a page that is there without it is not.
    const isWordy = [...queryOf(route).values()].every((value) => /^[a-z][a-z_ -]*$/i.test(value));
    const hasParameter = /[:[]/.test(page);
    const most =
      isWordy && !hasParameter ? MOST_QUERIES.values : this.#taken.has(page) ? Number(!hasParameter) : SAMPLES;
    return this.#hasRoom(`${page}?`, pattern, MOST_QUERIES.shapes) && this.#hasRoom(pattern, route, most);
  }

  #pathPattern(route: string): string {
    const segments = segmentsOf(route);
    const path = `/${segments.join('/')}`;
    if (this.#literal.has(path) || path.includes('[')) return path;
    const declared = this.#declared.find(([, matcher]) => matcher.test(path));
    if (declared) return declared[0];

    let parent = '';
    const names = segments.map((segment) => {
      const siblings = this.#children.get(parent)?.size ?? 0;
      const isCrowded = siblings > MOST_SIBLINGS[/^(\/#!?)?$/.test(parent) ? 'top' : 'below'];
      const name = ID.test(segment) ? ':id' : segment;
      parent += `/${name}`;
      return isCrowded && name !== ':id' ? ':name' : name;
    });
    return `/${names.join('/')}`;
  }

  #hasRoom(group: string, member: string, most: number): boolean {
    const members = this.#taken.getOrInsertComputed(group, () => new Set());
    if (members.size < most) members.add(member);
    return members.has(member);
  }
}

function segmentsOf(route: string): string[] {
  return route
    .replace(/\?[^#]*/g, '')
    .replace('#', '/#')
    .split('/')
    .filter(Boolean);
}

function queryOf(route: string): URLSearchParams {
  return new URLSearchParams([...route.matchAll(/\?([^#]*)/g)].map(([, query]) => query).join('&'));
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
