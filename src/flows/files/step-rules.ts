// Resolves and checks what a step refers to: an address, a role, a file to upload or a function.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { sectionsOf } from '../../config/accounts.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf, routeUrl } from '../../config/routes.ts';
import type { Flow } from './flow.ts';
import type { Step } from './steps.ts';

/** The address that a `goto` opens. Undefined if it is outside the app. */
export function addressOf(goto: string, { appUrl }: Config): string | undefined {
  const isFull = /^([a-z][a-z\d+.-]*:|\/\/)/i.test(goto);
  const route = isFull ? routeOf(appUrl, goto) : routeOf(appUrl, appUrl + goto.replace(/^\/?/, '/'));
  return route && routeUrl(appUrl, route);
}

/** Whether the address names `.env`, `.git` or the state folder. A dev server may serve them, and claude must not read them. */
export function isOfHiddenFile(goto: string, { stateDir }: Config): boolean {
  const state = basename(stateDir).toLowerCase();
  const parts = unescapeUrl(goto)
    .toLowerCase()
    .split(/[/\\?=&#]/);
  return parts.some((part) => part.startsWith('.env') || part === '.git' || (part === state && state.startsWith('.')));
}

/** The folders that a step may upload files from: the flow's own folder, and `flows.dir`. */
export function uploadDirs({ flows }: Config, flowDir: string): string[] {
  return [...new Set([flowDir, flows.dir])];
}

/** The absolute path of a file to upload. Undefined unless `name` is a file inside one of `dirs`. */
export function uploadPath(name: string, dirs: string[]): string | undefined {
  const isIn = (dir: string): boolean => {
    const path = resolve(dir, name);
    const isFile = existsSync(dir) && !name.includes('\0') && statSync(path, { throwIfNoEntry: false })?.isFile();
    return Boolean(isFile) && realpathSync(path).startsWith(realpathSync(dir) + sep);
  };
  const dir = dirs.find(isIn);
  return dir && resolve(dir, name);
}

export function functionOf(run: string, flowDir: string): { file: string; name: string } {
  const [file = '', name = 'default'] = run.split('#');
  return { file: resolve(flowDir, file), name };
}

/** The sections whose accounts claude may switch to: only those that the flow names, so it cannot dodge a bug. */
export function otherRolesOf({ text, recording }: Flow, config: Config): string[] {
  const steps = text ? [] : [...(recording?.steps ?? []), ...(recording?.afterwards ?? [])];
  const isNamed = (section: string): boolean => {
    const words = new RegExp(`\\bas (the |an? )?["\`]?${RegExp.escape(section)}(?![\\w-])`, 'i');
    return steps.some(({ as }) => as === section) || Boolean(text?.items.some((item) => words.test(item.text)));
  };
  return sectionsOf(config).filter(isNamed);
}

export function mistakeInStep(
  { goto, as, run, upload, value = [] }: Step,
  config: Config,
  flowDir: string,
): string | undefined {
  if (goto && !addressOf(goto, config))
    return `${goto} is outside the app at ${config.appUrl}. Give a path, such as /orders.`;
  if (as && !sectionsOf(config).includes(as))
    return `as: ${as} names no section, and no account under auth. Add it under auth.logins in the config.`;
  if (run && !existsSync(functionOf(run, flowDir).file)) return `There is no file ${run.split('#')[0]} in flows.dir.`;
  const missing = upload && [value].flat().find((name) => !uploadPath(name, uploadDirs(config, flowDir)));
  return missing ? `There is no file ${missing} in flows.dir, where uploads come from.` : undefined;
}
