// What a step may refer to in a project.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Config } from '../../config/resolve.ts';
import { routeOf, routeUrl } from '../../config/routes.ts';
import type { Step } from './steps.ts';

/** The address that a `goto` opens. Undefined if it is outside the app. */
export function addressOf(goto: string, { appUrl }: Config): string | undefined {
  const isFull = /^([a-z][a-z\d+.-]*:|\/\/)/i.test(goto);
  const route = isFull ? routeOf(appUrl, goto) : routeOf(appUrl, appUrl + goto.replace(/^\/?/, '/'));
  return route && routeUrl(appUrl, route);
}

/** Undefined unless it is a file in `flows.dir`, or beside a criterion. */
export function uploadPath(name: string, { flows }: Config): string | undefined {
  const isIn = (dir: string): boolean => {
    const path = resolve(dir, name);
    const isFile = existsSync(dir) && !name.includes('\0') && statSync(path, { throwIfNoEntry: false })?.isFile();
    return Boolean(isFile) && realpathSync(path).startsWith(realpathSync(dir) + sep);
  };
  const dir = flows.uploadDirs.find(isIn);
  return dir && resolve(dir, name);
}

export function functionOf(run: string, { flows }: Config): { file: string; name: string } {
  const [file = '', name = 'default'] = run.split('#');
  return { file: resolve(flows.dir, file), name };
}

export function mistakeInStep({ goto, run, upload, value = [] }: Step, config: Config): string | undefined {
  if (goto && !addressOf(goto, config)) return `${goto} is outside the app at ${config.appUrl}. Give a path.`;
  if (run && !existsSync(functionOf(run, config).file)) return `There is no file ${run.split('#')[0]} in flows.dir.`;
  const missing = upload && [value].flat().find((name) => !uploadPath(name, config));
  return missing ? `There is no file ${missing} in flows.dir, where uploads come from.` : undefined;
}
