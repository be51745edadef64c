import { optionNames, type PanelOption, parseOption, pickOption } from './pick-option.ts';

/** Caches the entries of the audit panel's page dropdown, so that a route with no checks need not be opened. */
export class KnownOptions {
  readonly #options: PanelOption[] = [];
  #state: 'gathering' | 'complete' | 'unreadable' = 'gathering';

  /** `perAnswer` is how many options one answer of the page script can hold. */
  constructor(
    private readonly appUrl: string,
    private readonly perAnswer: number,
  ) {}

  /** The index range of dropdown entries to read next. Undefined once no more are needed. */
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

  /** Whether the audit panel's dropdown has an entry for the route. Undefined until the whole list is known. */
  has(route: string): boolean | undefined {
    return this.#state === 'complete'
      ? pickOption(this.#options, optionNames(this.appUrl, route)) !== undefined
      : undefined;
  }
}
