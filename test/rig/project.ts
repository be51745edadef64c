import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { writeLauncher } from './claude/launcher.ts';

export const ROOT = join(import.meta.dir, '../..');
export const FULL_CHROME = await findBrowser();
/** With a home of its own, a project would not find Playwright's download. One on PATH it picks as it does for a user. */
const CHROME_PATH = Bun.which(basename(FULL_CHROME)) ? '' : FULL_CHROME;
/** The benchmarks run with the settings that a user has. */
const IS_TEST = process.env.NODE_ENV === 'test';
/** Variables that make a short-lived Bun process cost less CPU. */
export const CHEAPER_BUN = IS_TEST && {
  // Bun keeps its cache under HOME. With a new one, each project would translate Playwright again, which doubles the
  // cost of a start.
  BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(ROOT, '.cache/transpiled'),
  NODE_COMPILE_CACHE: join(ROOT, '.cache/bytecode'),
  // The process ends before the optimising compiler or parallel garbage collection would pay off.
  BUN_JSC_useDFGJIT: '0',
  BUN_JSC_numberOfGCMarkers: '1',
  BUN_JSC_useConcurrentGC: '0',
  // Garbage is collected after each 400 MB, which few commands reach, and not whenever the process is idle.
  BUN_GC_TIMER_DISABLE: '1',
  BUN_JSC_gcMaxHeapSize: '400000000',
};
/** Each worker costs a browser context. Two still sweep side by side, and a test that needs more says so. */
const FEW_WORKERS = IS_TEST && { workers: 2 };

/** Waits for a condition, not for a time. */
export async function until(condition, what = `${condition}`, patience = 60_000) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await Bun.sleep(15)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Waited in vain for ${what}`);
}

/** A scratch folder in which the real CLI runs. Disposing of it fails the test on a leftover process or a printed bug. */
export class Project {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  /** Nothing of this machine's: no login, no model variables, and a `claude` on PATH that is not the real one. */
  readonly env = {
    PATH: [this.path('.bin'), dirname(process.execPath), process.env.PATH].join(':'),
    HOME: this.path('.home'),
    TMPDIR: this.path('.tmp'),
    CHROME_PATH,
    TEST_PROJECT: this.dir,
    ...CHEAPER_BUN,
  };
  readonly #started = [];

  constructor(config?: object | string) {
    for (const folder of ['.home', '.tmp']) mkdirSync(this.path(folder));
    writeLauncher(this.path('.bin'), ['false']);
    // This machine's `gh` may hold a real token.
    writeFileSync(this.path('.bin/gh'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    if (config) this.configure(config);
  }

  /** An object gets short delays and few workers, and is written with its functions and patterns as source. */
  configure(config: object | string): void {
    const workers = config.driver === 'direct' && FEW_WORKERS;
    const quick = { delayBetweenRoutes: 0, delayAfterCrash: 0, delayAuthRetry: 0, ...workers };
    const chrome = { restart: false, ...config.chrome };
    this.write(
      'runner.config.ts',
      typeof config === 'string' ? config : `export default ${sourceOf({ ...quick, ...config, chrome })};`,
    );
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  write(file: string, content): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), content);
  }

  has(file: string): boolean {
    return existsSync(this.path(file));
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  get summary() {
    return JSON.parse(this.read('.runner/summary.json'));
  }

  /** Route -> `passed`, `failed`, or the reason for its skip. */
  get verdicts() {
    return Object.fromEntries(
      Object.entries(this.summary.results).map(([route, { status, reason }]) => [route, reason ?? status]),
    );
  }

  events(type?: string) {
    const lines = this.has('.runner/events.jsonl') ? this.read('.runner/events.jsonl').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter((event) => !type || event.type === type);
  }

  start(args: string[] = [], { env = {}, command = [process.execPath, join(ROOT, 'bin/cli.ts')] } = {}) {
    const child = Bun.spawn([...command, ...args], {
      cwd: this.dir,
      env: { ...this.env, ...env },
      stdin: 'pipe',
      stderr: 'pipe',
    });
    const said = { stdout: '', stderr: '' };
    const reading = ['stdout', 'stderr'].map(async (name) => {
      for await (const text of child[name].pipeThrough(new TextDecoderStream())) said[name] += text;
    });
    const done = child.exited.then(async (code) => {
      // After kill -9 an orphan may hold the pipes.
      if (!child.signalCode) await Promise.all(reading);
      return { code, ...said, output: said.stdout + said.stderr };
    });
    const running = {
      child,
      done,
      says: (text: string | RegExp) =>
        until(
          () => (said.stdout + said.stderr).match(typeof text === 'string' ? RegExp.escape(text) : text),
          `"${text}"`,
        ),
      kill(signal = 'SIGKILL') {
        child.kill(signal);
        return done;
      },
    };
    this.#started.push(running);
    return running;
  }

  run(...args: string[]) {
    return this.start(args).done;
  }

  /** The live processes that came from this project, by their environment or their command line. Linux only. */
  processes(): { pid: number; command: string }[] {
    const pids = existsSync('/proc/self') ? readdirSync('/proc').map(Number).filter(Boolean) : [];
    return pids.flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
        // A copy of the app inherits no variable of the test's, and has the second of these.
        const marks = [`TEST_PROJECT=${this.dir}\0`, `CLAUDE_RUNNER_PROJECT=${this.dir}`];
        const variables = readFileSync(`/proc/${pid}/environ`, 'utf8');
        const isOurs = command.includes(this.env.TMPDIR) || marks.some((mark) => variables.includes(mark));
        return isOurs && command ? [{ pid, command }] : [];
      } catch {
        return [];
      }
    });
  }

  /** The main process of the runner's own Chrome. */
  chrome() {
    return this.processes().find(
      ({ command }) => command.includes('--remote-debugging-pipe') && !command.includes('--type='),
    );
  }

  async [Symbol.asyncDispose]() {
    const outputs = [];
    for (const running of this.#started) outputs.push((await running.kill('SIGTERM')).stderr);
    await until(() => this.processes().length === 0, '', 15_000).catch(() => {});
    const left = this.processes();
    for (const { pid } of left) process.kill(pid, 'SIGKILL');
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
    if (left.length > 0) throw new Error(`Left behind: ${left.map(({ command }) => command.slice(0, 120)).join('\n')}`);
    outputs.forEach(failIfListenerThrew);
  }
}

/** Playwright prints what an event listener throws, and goes on, so no exit code shows it. */
export function failIfListenerThrew(stderr: string): void {
  if (stderr.includes('_handleListenerError')) throw new Error(`A listener threw:\n${stderr}`);
}

function sourceOf(value): string {
  if (typeof value === 'function' || value instanceof RegExp) return `${value}`;
  if (Array.isArray(value)) return `[${value.map(sourceOf)}]`;
  if (typeof value !== 'object') return `${JSON.stringify(value)}`;
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}: ${sourceOf(inner)}`)}}`;
}
