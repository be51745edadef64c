import type { Field, Form } from '../reading/screen.ts';
import { type Entry, type Kind, kindsFor } from './values.ts';

/** Whether to enter a field although the form does not ask for it, or `empty` to clear it. */
export type Wants = (field: Field, all: Field[]) => boolean | 'empty';

const MAX_FIELDS = 30;
/** After this many refused kinds, a field that may stay as it is does so. */
const KINDS_BEFORE_LEAVING = 3;

/** The kind of value for each field, which moves on when the app complains. */
export class Choices {
  readonly #tried = new Map<string, Kind[]>();
  #latest: Entry[] = [];
  #onlyRequired = false;

  constructor(
    private readonly wants: Wants,
    private readonly setsPasswords = false,
  ) {}

  entriesOf({ fields }: Form): Entry[] {
    const entries = fields.flatMap((field, position): Entry | [] => {
      if (field.type === 'password' && !this.setsPasswords) return [];
      const isNeeded = field.isRequired && field.value === '';
      const wanted = isNeeded || (!this.#onlyRequired && this.wants(field, fields));
      const first = wanted === 'empty' ? wanted : wanted ? kindsFor(field)[0] : undefined;
      const kind = this.#tried.get(field.key)?.at(-1) ?? first;
      return kind && kind !== 'keep' ? { field, kind, position } : [];
    });
    this.#latest = entries.filter(({ field }, index) => index < MAX_FIELDS || field.isRequired);
    return this.#latest;
  }

  /** False if nothing is left to try. */
  moveOn(blamed: Field[]): boolean {
    // A field that is refused even as it was may depend on another, as a quota does on the chosen account.
    const isLeftAlready = blamed.some(({ key }) => this.#tried.get(key)?.at(-1) === 'keep');
    const hasMoved = blamed.map((field) => this.#moveOn(field)).includes(true);
    if (hasMoved && !isLeftAlready) return true;
    const entered = this.#latest.map(({ field }) => field);
    if (!this.#onlyRequired && entered.some((field) => !field.isRequired && !isTyped(field))) {
      // With no field left to blame, the optional ones are the likeliest cause.
      for (const { field, kind } of this.#latest) if (isTyped(field)) this.#tried.getOrInsert(field.key, [kind]);
      this.#onlyRequired = true;
      return true;
    }
    const texts = blamed.length > 0 ? [] : entered.filter(({ type }) => type === 'text');
    return hasMoved || texts.map((field) => this.#moveOn(field)).includes(true);
  }

  #moveOn(field: Field): boolean {
    const latest = this.#latest.find((entry) => entry.field.key === field.key);
    const tried = this.#tried.getOrInsert(field.key, latest ? [latest.kind] : []);
    const original = latest?.field ?? field;
    const mayBeLeft = original.type !== 'password' && (!original.isRequired || original.value !== '');
    const mayKeep = !tried.includes('keep') && latest && mayBeLeft;
    const next = kindsFor(original, field.error).find((kind) => !tried.includes(kind));
    const kind = mayKeep && (tried.length >= KINDS_BEFORE_LEAVING || !next) ? 'keep' : next;
    if (kind) tried.push(kind);
    return kind !== undefined;
  }
}

/** Many forms do not mark such a field as required, although it is. */
function isTyped({ type }: Field): boolean {
  return /^(text|long|email|password)$/.test(type);
}
