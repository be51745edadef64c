import { type PanelOption, parseOption, pickOption } from '../page-script/pick-option.ts';

/** Claude in Chrome cuts longer lists. */
const PAGE = 100;

/** The panel's options, gathered along the way, so that no quota goes to a route that has no checks. */
export class KnownOptions {
  readonly #options: PanelOption[] = [];
  #state: 'gathering' | 'whole' | 'unreadable' = 'gathering';

  /** The stretch of the list to ask for next. */
  get wanted(): [number, number] | undefined {
    return this.#state === 'gathering' ? [this.#options.length, this.#options.length + PAGE] : undefined;
  }

  add(listed: string[] | undefined): void {
    if (!listed || this.#state !== 'gathering') return;
    const options = listed.flatMap((one) => parseOption(one) ?? []);
    this.#options.push(...options);
    if (options.length < listed.length) this.#state = 'unreadable';
    else if (listed.length < PAGE && this.#options.length > 0) this.#state = 'whole';
  }

  /** True only if the whole list is known. */
  lacks(names: string[]): boolean {
    return this.#state === 'whole' && !pickOption(this.#options, names);
  }
}
