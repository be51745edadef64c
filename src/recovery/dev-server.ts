import { portOf } from '../config/app-address.ts';
import type { Child } from '../system/children.ts';
import { boundedLog } from '../system/files.ts';
import { cut, duration, printable } from '../system/text.ts';
import { sleep, within } from '../system/waiting.ts';
import type { App, Restart, Server } from './app.ts';
import { takesConnections } from './health.ts';

const LOG_BYTES = 2 * 1024 * 1024;
const TAIL_LINES = 15;
const LONGEST_LINE = 8192;
const MAX_STARTS = 3;
/** The exit code of a shell whose command was killed by SIGKILL. */
const KILLED_EXIT_CODE = 137;
/**
 * Matches a server's error that its port is taken, but not an app's message that an "email address" is already in use.
 */
export const IN_USE = /EADDRINUSE|(?<!mail )address already in use|\bport\b.{0,40}\bin use/i;

/** A function that waits until the app responds to a request. */
type UntilUp = (signal: AbortSignal) => Promise<void>;

/** The dev server that the runner starts. The runner never stops a server that it did not start. */
export class DevServer implements AsyncDisposable {
  #child?: Child;
  #tail: string[] = [];
  readonly #log: (text: string) => void;

  /**
   * `withheld` is a hint about .env variables that the server does not inherit. It is added to the message if the start
   * fails.
   */
  constructor(
    private readonly app: App,
    private readonly server: Server,
    private readonly withheld?: string,
  ) {
    this.#log = boundedLog(app.logFile, LOG_BYTES);
  }

  get isOurs(): boolean {
    return this.#child !== undefined;
  }

  /** Starts or restarts the server. Tries again if it is killed while starting, as happens when memory runs out. */
  async restart(untilUp: UntilUp, signal: AbortSignal): Promise<Restart> {
    for (let count = 1; ; count++) {
      const { wasKilled, ...restart } = await this.#start(untilUp, signal);
      if (!wasKilled || count === MAX_STARTS) return restart;
    }
  }

  async #start(untilUp: UntilUp, signal: AbortSignal): Promise<Restart & { wasKilled?: boolean }> {
    const { command, readyTimeout, spawn, explain } = this.server;
    const appUrl = this.app.url;
    await this.#stop(signal);

    const port = portOf(appUrl);
    const failed = new AbortController();
    const child = await spawn();
    this.#child = child;
    this.#tail = [];
    const clash = `cannot use port ${port}, which is taken by another program. Free the port, or change appUrl.`;
    const reading = this.#read(child, (line) => {
      if (IN_USE.test(line) && (line.includes(`${port}`) || !/\d{4}/.test(line))) failed.abort(clash);
    });
    let wasKilled = false;
    // Exit code 0 is not a failure: a command such as `docker compose up -d` exits and leaves its server running.
    child.exited.then(async ({ code, signal: exitSignal, description }) => {
      await within(200, reading);
      wasKilled = exitSignal === 'SIGKILL' || code === KILLED_EXIT_CODE;
      if (code !== 0) failed.abort(`ended with ${description}.`);
    });

    try {
      await untilUp(AbortSignal.any([signal, failed.signal, AbortSignal.timeout(readyTimeout)]));
      return { isUp: true, detail: `The dev server was started: ${command}.` };
    } catch {
      signal.throwIfAborted();
      const slow = `did not answer at ${appUrl} within ${duration(readyTimeout)}. Check its port, or raise devServer.readyTimeout.`;
      const output = this.#tail.length > 0 ? `\nIts last output:\n${this.#tail.join('\n')}` : '';
      const causes = [failed.signal.reason ?? slow, explain?.(output, !failed.signal.aborted), this.withheld].filter(
        Boolean,
      );
      const detail = `The dev server (${command}) ${causes.join(' ')}${output}`;
      // Read `wasKilled` before stopping the server, since the runner's own SIGKILL would set it too.
      const failure = { isUp: false, detail, wasKilled };
      await this[Symbol.asyncDispose]();
      return failure;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#child?.[Symbol.asyncDispose]();
    this.#child = undefined;
  }

  async #stop(signal: AbortSignal): Promise<void> {
    if (!this.#child) return;
    await this[Symbol.asyncDispose]();
    // Wait up to a second for the port to close. Behind a proxy it stays open.
    for (let attempt = 0; attempt < 20 && (await takesConnections(this.app.url)); attempt++) await sleep(50, signal);
  }

  /** Logs the output in whole lines, so that a secret is never split across two chunks and left unmasked. */
  async #read(child: Child, onLine: (line: string) => void): Promise<void> {
    const { redact } = this.server;
    const keep = (text: string): void => {
      const lines = printable(redact(text))
        .split('\n')
        .filter((line) => line.trim());
      const short = lines.map((line) => cut(line, LONGEST_LINE));
      this.#log(short.map((line) => `${line}\n`).join(''));
      this.#tail = [...this.#tail, ...short.slice(-TAIL_LINES).map((line) => cut(line, 200))].slice(-TAIL_LINES);
      short.forEach(onLine);
    };
    const reading = [child.stdout, child.stderr].map(async (stream) => {
      let rest = '';
      for await (const chunk of stream.setEncoding('utf8')) {
        const text = rest + chunk;
        const end = text.lastIndexOf('\n') + 1;
        keep(text.slice(0, end));
        rest = text.slice(end, end + 2 * LONGEST_LINE);
      }
      keep(rest);
    });
    await Promise.allSettled(reading);
  }
}
