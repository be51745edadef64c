import { optionNames, type PanelOption, parseOption, pickOption } from './pick-option.ts';

/** The options of the panel's page list, collected from answers. They tell that a route has no checks without opening it. */
export class KnownOptions {
  readonly #options: PanelOption[] = [];
  #state: 'gathering' | 'complete' | 'unreadable' = 'gathering';

  /** `perAnswer` is how many options one answer of the page script can hold. */
  constructor(
    private readonly appUrl: string,
    private readonly perAnswer: number,
  ) {}

  /** The range of indexes to ask for next. */
  get wanted(): [number, number] | undefined {
    return this.#state === 'gathering' ? [this.#options.length, this.#options.length + this.perAnswer] : undefined;
  }

  add(listed: string[] | undefined): void {
    if (!listed || this.#state !== 'gathering') return;
    const options = listed.flatMap((one) => parseOption(one) ?? []);
    this.#options.push(...options);
    if (options.length < listed.length) this.#state = 'unreadable';
    else if (listed.length < this.perAnswer && this.#options.length > 0) this.#state = 'complete';
  }

  /** Whether the panel has an option for the route. Undefined until the whole list is known. */
  has(route: string): boolean | undefined {
    return this.#state === 'complete'
      ? pickOption(this.#options, optionNames(this.appUrl, route)) !== undefined
      : undefined;
  }
}
