import { optionNames, type PanelOption, parseOption, pickOption } from './pick-option.ts';

/** The panel's options, gathered along the way, so that a route with no checks is known without a visit. */
export class KnownOptions {
  readonly #options: PanelOption[] = [];
  #state: 'gathering' | 'whole' | 'unreadable' = 'gathering';

  /** `atOnce` is how many options one answer of the page script can hold. */
  constructor(
    private readonly appUrl: string,
    private readonly atOnce: number,
  ) {}

  /** The range of indexes to ask for next. */
  get wanted(): [number, number] | undefined {
    return this.#state === 'gathering' ? [this.#options.length, this.#options.length + this.atOnce] : undefined;
  }

  add(listed: string[] | undefined): void {
    if (!listed || this.#state !== 'gathering') return;
    const options = listed.flatMap((one) => parseOption(one) ?? []);
    this.#options.push(...options);
    if (options.length < listed.length) this.#state = 'unreadable';
    else if (listed.length < this.atOnce && this.#options.length > 0) this.#state = 'whole';
  }

  /** Undefined until the whole list is known. */
  has(route: string): boolean | undefined {
    return this.#state === 'whole'
      ? pickOption(this.#options, optionNames(this.appUrl, route)) !== undefined
      : undefined;
  }
}
