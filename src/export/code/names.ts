// Turns the names of flows, sections and remembered values into names of files and variables.
import { HELPERS } from '../project/support-files.ts';

const RESERVED = `
  arguments async await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield
  accounts cleanUp encodeURIComponent expect page switchSession test unique`
  .trim()
  .split(/\s+/);

/** Hands out names that differ from each other, also where a file system ignores case. */
export class Names {
  readonly #taken = new Set<string>();

  /** A name in camel case that is no keyword, and hides nothing that a spec uses. */
  variable(wanted: string): string {
    const words = wanted.match(/[\p{ID_Start}\d]+/gu) ?? [];
    const camel = words.map(([first = '', ...rest], index) =>
      [index === 0 ? first.toLowerCase() : first.toUpperCase(), ...rest].join(''),
    );
    const name = camel.join('').replace(/^(?=\d|$)/, 'value');
    return this.#free(RESERVED.includes(name) || Object.hasOwn(HELPERS, name) ? `${name}Value` : name, '');
  }

  /** A file name without its extension, which is valid on every system. */
  file(wanted: string): string {
    const words = [...(wanted.normalize().match(/[\p{L}\d]+/gu) ?? []).join('-')].slice(0, 50).join('');
    return this.#free(words.replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, '$&-tests') || 'tests', '-');
  }

  environmentVariable(wanted: string): string {
    const words = wanted.toUpperCase().match(/[A-Z\d]+/g) ?? [];
    return this.#free(words.join('_').replace(/^(?=\d|$)/, 'APP_'), '_');
  }

  /** Marks a name as in use. */
  keep(name: string): string {
    this.#taken.add(name.toLowerCase());
    return name;
  }

  #free(wanted: string, separator: string): string {
    let name = wanted;
    for (let count = 2; this.#taken.has(name.toLowerCase()); count++) name = `${wanted}${separator}${count}`;
    return this.keep(name);
  }
}
