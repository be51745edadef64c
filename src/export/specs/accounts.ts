import { type Account, accountOf, sectionsOf } from '../../config/accounts.ts';
import type { Config } from '../../config/resolve.ts';
import { Names } from '../code/names.ts';

export interface NamedAccount extends Account {
  section: string;
  /** Its key in `accounts`. */
  key: string;
}

/** The accounts that the specs use. Sections with the same sign-in share one. */
export class Accounts {
  readonly used = new Map<string, NamedAccount>();
  readonly #names = new Names();

  constructor(private readonly config: Config) {}

  /** The code for a section's account, such as `accounts.admin`. Undefined if the section is signed out. */
  codeOf(section = ''): string | undefined {
    const { role } = accountOf(this.config, section);
    if (!role) return undefined;
    const { key } = this.used.getOrInsertComputed(role, () => {
      const first = sectionsOf(this.config).find((one) => accountOf(this.config, one).role === role) ?? section;
      return { ...accountOf(this.config, first), section: first, key: this.#names.variable(first) };
    });
    return `accounts.${key}`;
  }

  /** Whether the section's account can start a session, and does not only have a saved one. */
  canSignIn(section = ''): boolean {
    const { login, card } = accountOf(this.config, section);
    return Boolean(login ?? card);
  }
}
