import { posix } from 'node:path';
import { ESCAPED_BRACE, PLACEHOLDER } from '../../flows/files/placeholders.ts';
import { type Part, stringOf } from '../code/literals.ts';
import { Names } from '../code/names.ts';
import type { ExportContext } from '../context.ts';

/** The variables of one flow's spec, and where its steps have got to. */
export class FlowScope {
  readonly imports: string[] = [];
  readonly declarations: string[] = [];
  /** The variables of the first tab and of the popups that are open. */
  readonly tabs = ['page'];
  /** The code for the account that is in use, or `unknown` if that depends on where the test stopped. */
  account?: string;
  /** Whether a page has shown that this account is signed in. */
  hasCheckedSession = false;
  readonly names = new Names();
  readonly #variables = new Map<string, string>();

  constructor(
    readonly context: ExportContext,
    /** The section that the flow runs as. */
    readonly section: string | undefined,
  ) {
    this.account = context.accounts.codeOf(section);
  }

  get page(): string {
    return this.tabs.at(-1) ?? 'page';
  }

  /** The variable of a remembered value. It is declared at the top, since several `test.step`s may use it. */
  remembered(name: string): string {
    return this.#variables.getOrInsertComputed(name, () => this.declare(name, ': Remembered'));
  }

  declare(wanted: string, typeOrValue: string): string {
    const variable = this.names.variable(wanted);
    this.declarations.push(`let ${variable}${typeOrValue};`);
    return variable;
  }

  /** Imports a function from a file, given by its path from the export's folder. */
  imported(name: string, path: string): string {
    return this.#variables.getOrInsertComputed(`${path}#${name}`, () => {
      const variable = this.names.variable(name === 'default' ? posix.parse(path).name : name);
      const exported = /^[a-z_$][\w$]*$/i.test(name) ? name : stringOf(name);
      const specifier =
        name === 'default' ? variable : `{ ${name === variable ? name : `${exported} as ${variable}`} }`;
      this.imports.push(`import ${specifier} from ${stringOf(`../../${path.replace(/\.ts$/, '')}`)};`);
      return variable;
    });
  }

  /** The code for a step's text. `wrap` may encode what stands for a secret or a remembered value. */
  text(text: string, wrap = (code: string): string => code): string {
    return stringOf(...this.partsOf(text, wrap));
  }

  /** The code for a step's `pattern`, in which the name only marks a place. */
  pattern(pattern: string, name: string): string {
    const [before = '', after = ''] = pattern.split(`{${name}}`);
    return stringOf(...this.partsOf(before), '{value}', ...this.partsOf(after));
  }

  partsOf(text: string, wrap = (code: string): string => code): Part[] {
    const { secrets } = this.context;
    const literal = (piece: string): Part[] => secrets.partsOf(piece.replace(ESCAPED_BRACE, '$1'));
    const parts: Part[] = [];
    let end = 0;
    for (const { 0: placeholder, 1: secret, 2: name, index } of text.matchAll(PLACEHOLDER)) {
      const value = secret
        ? secrets.named(secret, `{env.${secret}} of a flow`)
        : name && `${this.remembered(name)}.text`;
      parts.push(...literal(text.slice(end, index)), { code: value ? wrap(value) : 'unique' });
      end = index + placeholder.length;
    }
    return [...parts, ...literal(text.slice(end))];
  }
}
