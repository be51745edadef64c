// Handles the `{port}` placeholders in the commands and environment variables that start the app.
import { isLoopback } from './app-address.ts';

const PLACEHOLDER = /\{port(?::(\w+))?\}/g;
const PORT_VARIABLE = /(^|_)port$/i;
/** Matches a command-line option that may be followed by a port: `--port`, `-p`, or a `--no-…` flag with no value. */
const PORT_OPTION = /^-[pPlb]$|(^|[-_.:])(port|listen|bind)$|^--no/i;

/** Fills in port placeholders: `{port}` becomes the app's main port, and each `{port:NAME}` gets a free port. */
export class Ports {
  readonly #byName: Map<string, number>;

  constructor(readonly main: number = freePort()) {
    this.#byName = new Map([['', main]]);
  }

  /** All ports that have been handed out. */
  get all(): number[] {
    return [...this.#byName.values()];
  }

  fill(text: string): string {
    return text.replace(PLACEHOLDER, (_, name = '') => {
      let port = this.#byName.get(name);
      while (port === undefined || (!this.#byName.has(name) && this.all.includes(port))) port = freePort();
      this.#byName.set(name, port);
      return `${port}`;
    });
  }
}

/** Replaces the app's port in a command with `{port}`. The same number in `--timeout 3000` is left alone. */
export function commandOnAnyPort(command: string, appUrl: string): string {
  const { port } = new URL(appUrl);
  if (!port) return command;
  const asArgument = new RegExp(`(?<=([^\\s=]+)(=|\\s+)["']?|\\s(-p))${port}(?![\\w.])`, 'g');
  return addressesOnAnyPort(command, appUrl).replace(asArgument, (_, word = '-p', separator) => {
    const isPort = word.startsWith('-') ? PORT_OPTION.test(word) : separator !== '=' || PORT_VARIABLE.test(word);
    return isPort ? '{port}' : port;
  });
}

/**
 * Replaces the app's port in a variable's value with `{port}`: in `API_PORT=3000` and `http://localhost:3000`, but not
 * in `RATE_LIMIT=3000`.
 */
export function valueOnAnyPort(name: string, value: string, appUrl: string): string {
  const { port } = new URL(appUrl);
  return port && value === port && PORT_VARIABLE.test(name) ? '{port}' : addressesOnAnyPort(value, appUrl);
}

function addressesOnAnyPort(text: string, appUrl: string): string {
  const { port, hostname } = new URL(appUrl);
  const isApp = (host: string): boolean => host === '' || host === hostname || isLoopback(host);
  return text.replace(/(?<![\w.-])([\w.-]*|\[[\d:]+\]):(\d+)(?![\w.])/g, (address, host, number) =>
    number === port && isApp(host) ? `${host}:{port}` : address,
  );
}

function freePort(): number {
  using server = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data() {} } });
  return server.port;
}
