import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { z } from 'zod';
import { messageOf, SetupError } from '../config/setup-error.ts';

const NAMES = {
  journal: 'events.jsonl',
  progress: 'progress.json',
  summary: 'summary.json',
  lastResult: 'last-result.json',
  systemPrompt: 'system-prompt.md',
  guidance: 'guidance.txt',
  log: 'runner.log',
  olderLog: 'runner.log.1',
  devServerLog: 'dev-server.log',
  olderDevServerLog: 'dev-server.log.1',
  report: 'report.html',
  junit: 'junit.xml',
  history: 'history',
  artifacts: 'artifacts',
  stop: '.stop',
  pause: '.pause',
} as const;

const OWN_SIGNS: string[] = [NAMES.journal, NAMES.history, NAMES.guidance, NAMES.devServerLog, 'logins'];

/** The absolute path of everything that a sweep keeps. */
export type StateFolder = Record<keyof typeof NAMES | 'dir', string>;

export function stateFolder(dir: string): StateFolder {
  const paths = Object.entries(NAMES).map(([key, name]) => [key, join(dir, name)]);
  return { dir, ...Object.fromEntries(paths) };
}

export function createStateFolder(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
    // Sweeps delete in here, and the .gitignore hides all of it.
    const names = readdirSync(dir).filter((name) => !name.startsWith('.'));
    const isOurs = basename(dir) === '.runner' || names.length === 0 || names.some((name) => OWN_SIGNS.includes(name));
    if (!isOurs) throw new Error(`it holds other files, such as ${names[0]}`);
    if (!existsSync(join(dir, '.gitignore'))) writeFileSync(join(dir, '.gitignore'), '*\n');
  } catch (error) {
    throw new SetupError(`The state folder ${dir} cannot be used (${messageOf(error)}). Set stateDir to another.`);
  }
}

/** Removes what sweeps wrote. Saved logins, and files that are not the runner's, stay. */
export function clearStateFolder({ dir: _dir, ...files }: StateFolder): void {
  for (const path of Object.values(files)) rmSync(path, { recursive: true, force: true });
}

/** Replaces a file atomically: a reader, or a full disk, finds either the old one or the new one. */
export function replaceFile(path: string, content: string | Uint8Array, mode?: number): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function replaceJson(path: string, value: unknown): void {
  replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Undefined for a file that is missing, damaged or of another shape. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch {
    return undefined;
  }
}
