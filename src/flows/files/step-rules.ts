// Resolves and checks what a step refers to: an address, a role, a file to upload or a function.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { sectionsOf } from '../../config/accounts.ts';
import { namesRole } from '../../config/flow-files.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf, routeUrl } from '../../config/routes.ts';
import type { Flow } from './flow.ts';
import { rememberedNamesIn } from './placeholders.ts';
import { type ElementQuery, expectsNoChange, isAction, namesIn, type Step, targetOf } from './steps.ts';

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
  const isNamed = (section: string): boolean =>
    steps.some(({ as }) => as === section) || Boolean(text?.items.some((item) => namesRole(item.text, section)));
  return sectionsOf(config).filter(isNamed);
}

export function mistakeInStep(
  { goto, as, run, mail, upload, value = [] }: Step,
  config: Config,
  flowDir: string,
): string | undefined {
  if (goto && !addressOf(goto, config))
    return `${goto} is outside the app at ${config.appUrl}. Give a path, such as /orders.`;
  if (as && !sectionsOf(config).includes(as))
    return `as: ${as} names no section, and no account under auth. Add it under auth.logins in the config.`;
  if (mail && !config.inbox)
    return 'mail needs an inbox. Add inbox: { port: 2525 } to the config, and have the app send its mail to that port.';
  if (run && !existsSync(functionOf(run, flowDir).file)) return `There is no file ${run.split('#')[0]} in flows.dir.`;
  const missing = upload && [value].flat().find((name) => !uploadPath(name, uploadDirs(config, flowDir)));
  return missing ? `There is no file ${missing} in flows.dir, where uploads come from.` : undefined;
}

/** Checks the names that a step remembers or uses. `earlier` are the steps before it, and undefined in a clean-up. */
export function mistakeInNames(step: Step, earlier: Step[] | undefined): string | undefined {
  const used = [...namesIn(step), ...(step.of ? [step.of] : [])];
  if (!earlier) {
    const why = 'since it also runs by itself, after a replay that was cut short. Find the data by {unique}.';
    return used.length > 0 || step.remember || step.mail
      ? `A clean-up cannot remember, use a remembered name or open a mail, ${why}`
      : undefined;
  }
  const unknown = used.find((name) => !earlier.some(({ remember }) => remember === name));
  if (unknown) return `No earlier step has remember: ${unknown}.`;
  const other = rememberedNamesIn(step.pattern ?? '').find((name) => name !== (step.remember ?? step.of));
  if (other) return `A pattern can have only its own step's name in braces, and not {${other}}.`;
  const inSelector = rememberedNamesIn([targetOf(step), step.to].flatMap(selectorsOf).join(' '))[0];
  if (inSelector) return `{${inSelector}} is a page's text, so it cannot be part of a selector. Use has, name or text.`;
  const since = earlier.slice(earlier.findLastIndex(({ remember }) => remember === step.of));
  if (expectsNoChange(step) && !since.some((one) => isAction(one) || one.mail))
    return `Nothing happens between remember: ${step.of} and this step, so it could never fail.`;
  return undefined;
}

function selectorsOf(target: ElementQuery | string | undefined): string[] {
  if (typeof target !== 'object') return target ? [target] : [];
  return [target.css, target.in, target.frame].flatMap(selectorsOf);
}
