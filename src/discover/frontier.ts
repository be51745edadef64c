import { hazardOf, type Link } from '../config/hazards.ts';
import { placeholderIn } from '../config/routes.ts';
import type { Sampler } from './patterns.ts';

const LONGEST_ROUTE = 2000;

/** The routes that one role's crawl has found: each is opened once, or left out with the cause. */
export class Frontier {
  /** Route -> why. */
  readonly leftOut = new Map<string, string>();
  readonly #seen = new Set<string>();
  readonly #queue: string[] = [];
  #opened = 0;

  /** `hazards` is shared by all roles: what signs one of them out signs out the others too. */
  constructor(
    readonly sampler: Sampler,
    private readonly hazards: Map<string, string | undefined>,
    private readonly maxPages: number,
  ) {}

  get counts(): { opened: number; waiting: number } {
    return { opened: this.#opened, waiting: this.#queue.length };
  }

  hazardOf(route: string): string | undefined {
    return this.hazards.has(keyOf(route)) ? this.hazards.get(keyOf(route)) : hazardOf(route);
  }

  /** With `all`, none is passed over as a look-alike. */
  add(offers: { route: string; link?: Link }[], { all = false } = {}): void {
    const usable = offers
      .map((offer) => ({ ...offer, route: withoutAnchor(offer.route) }))
      .filter(({ route }) => route.length <= LONGEST_ROUTE);
    for (const { route, link } of usable) {
      const hazard = link && !link.onlyAsks ? hazardOf(route, link) : undefined;
      if (link?.onlyAsks) this.hazards.set(keyOf(route), undefined);
      // "Sign out" on a link to `#` is about its script, not about this page.
      if (hazard && !this.#isDone(route)) this.hazards.set(keyOf(route), hazard);
    }
    this.sampler.note(usable.map(({ route }) => route));
    for (const { route, link } of usable) {
      if (this.#seen.has(keyOf(route))) continue;
      this.#seen.add(keyOf(route));
      // A long menu lists screens, not records.
      const isScreen = link?.isInMenu && /^[^:?[]*:name$/.test(this.sampler.patternOf(route));
      const isTaken = this.sampler.takes(route) || all || isScreen;
      const unfit = placeholderIn(route) ? 'it has a placeholder' : isTaken ? undefined : LOOK_ALIKE;
      const why = this.hazardOf(route) ?? unfit;
      if (why) this.leftOut.set(route, why);
      else this.#queue.push(route);
    }
  }

  next(): string | undefined {
    for (let route = this.#queue.shift(); route; route = this.#queue.shift()) {
      const why = this.hazardOf(route) ?? (this.#opened < this.maxPages ? undefined : 'it is past --max-pages');
      if (why) this.leftOut.set(route, why);
      else {
        this.#opened++;
        return route;
      }
    }
    return undefined;
  }

  #isDone(route: string): boolean {
    return this.#seen.has(keyOf(route)) && !this.#queue.includes(route) && !this.leftOut.has(route);
  }
}

const LOOK_ALIKE = 'others of its pattern were sampled';

/** `/docs` and `/docs/` are one page, and so are `/` and `/#/`. */
export function keyOf(route: string): string {
  return route.replace(/#!?\/?$/, '').replace(/\/+(?=$|[?#])/g, '');
}

function withoutAnchor(route: string): string {
  return route.replace(/#(?![!/]).*/, '');
}
