import { secretsAmong } from '../../config/environment-secrets.ts';
import { filesLoadedBy } from '../../config/imports.ts';
import type { Config } from '../../config/resolve.ts';
import { createRedactor, environmentSecrets, PUBLIC_HEADER } from '../../config/secrets.ts';
import { readText } from '../../system/files.ts';
import type { Redact } from '../../system/redactor.ts';
import { callOf, type Part, stringOf } from './literals.ts';
import { Names } from './names.ts';

/** Keeps secrets out of the export. The generated code reads each from an environment variable. */
export class Secrets {
  /** The variables that the export needs, with what each stands for. */
  readonly variables = new Map<string, string>();
  readonly redact: Redact;
  readonly #names = new Names();
  /** For each secret that has a name, a function that gives the code to read it. */
  readonly #known = new Map<string, () => string>();
  readonly #byMeaning = new Map<string, string>();
  /** The names that the config's source reads from the environment. */
  readonly #ofConfig: string[];

  constructor(config: Config) {
    const source = (config.configFile ? filesLoadedBy(config.configFile) : []).map(readText).join('\n');
    this.#ofConfig = [...new Set(source.match(/\b[A-Z][A-Z\d_]+\b/g))].filter((name) => process.env[name]);
    for (const name of this.#ofConfig) this.#names.keep(name);

    const paths = Object.values(config.routes).flatMap((routes) => routes.map(({ path }) => path));
    const texts = [config.devServer?.command ?? '', ...paths.filter((path) => path.includes('='))];
    const inline = secretsAmong(texts.map((text) => ['TEXT', text])).filter(({ name }) => name !== 'TEXT');
    const ofEnvironment = environmentSecrets(config);
    this.redact = createRedactor(config, [...ofEnvironment, ...inline]).redact;

    for (const { name, value } of [...inline, ...ofEnvironment]) {
      const meaning = `the secret that your project calls ${name}`;
      const isVariable = process.env[name] === value;
      this.#known.set(value, () => (isVariable ? this.named(name, meaning) : this.moved(value, name, meaning)));
    }
    for (const [section, { password = '' }] of Object.entries(config.auth.logins))
      this.#known.set(password, () => this.password(section, password));
    const { password = '' } = config.auth.basic ?? {};
    this.#known.set(password, () => this.basicPassword(password));
  }

  /** The code that reads a variable which the user has named. */
  named(name: string, meaning: string): string {
    this.variables.getOrInsert(this.#names.keep(name), meaning);
    return callOf('env', stringOf(name));
  }

  /** The code that reads a value from the variable that the config takes it from, or else from a new one. */
  moved(value: string | undefined, wantedName: string, meaning: string): string {
    const name = this.#byMeaning.getOrInsertComputed(
      `${meaning}\0${value}`,
      () => this.#variableWith(value, wantedName) ?? this.#names.environmentVariable(wantedName),
    );
    return this.named(name, meaning);
  }

  password(section: string, value: string | undefined): string {
    return this.moved(value, `${section} password`, `auth.logins.${section}.password`);
  }

  basicPassword(value: string | undefined): string {
    return this.moved(value, 'basic auth password', 'auth.basic.password');
  }

  header(name: string, value: string | undefined): string {
    const isPublic = PUBLIC_HEADER.test(name) && value;
    return isPublic ? this.text(value) : this.moved(value, `${name} header`, `the whole value of the header ${name}`);
  }

  /** A setting that is no secret by its nature. It stays a variable if the config takes it from one. */
  setting(value: string | undefined, wantedName: string, meaning: string): string {
    const isLiteral = value !== undefined && !this.#variableWith(value, wantedName) && this.redact(value) === value;
    return isLiteral ? stringOf(value) : this.moved(value, wantedName, meaning);
  }

  /** The code for a text, with any secret in it read from the environment. */
  text(text: string): string {
    return stringOf(...this.partsOf(text));
  }

  pattern(pattern: string | RegExp): string {
    if (typeof pattern === 'string') return this.text(pattern);
    const { source, flags } = pattern;
    return this.redact(source) === source ? `${pattern}` : callOf('new RegExp', this.text(source), stringOf(flags));
  }

  /** The code for a text that is only shown, such as a test's title. */
  title(text: string): string {
    return stringOf(this.redact(text));
  }

  partsOf(text: string): Part[] {
    const masked = this.redact(text);
    if (masked === text) return [text];
    const [secret] = [...this.#known.keys()]
      .filter((value) => text.includes(value) && this.redact(value) !== value)
      .sort((one, other) => other.length - one.length);
    // What is left is encoded, or only a part of a secret.
    if (!secret) return [{ code: this.moved(text, 'secret text', `the whole text ${masked}`) }];
    const code = `${this.#known.get(secret)?.()}`;
    return text.split(secret).flatMap((piece, index) => [...(index > 0 ? [{ code }] : []), ...this.partsOf(piece)]);
  }

  // Of several variables with one value, as with the password of test accounts, the one with the most similar name.
  #variableWith(value: string | undefined, wantedName: string): string | undefined {
    const words = wantedName.toUpperCase().match(/[A-Z\d]+/g) ?? [];
    const likeness = (name: string): number => words.filter((word) => name.includes(word)).length;
    const names = this.#ofConfig.filter((name) => process.env[name] === value);
    return names.sort((one, other) => likeness(other) - likeness(one))[0];
  }
}
