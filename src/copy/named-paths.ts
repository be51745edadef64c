import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { isWithin } from '../system/paths.ts';

interface Checkout {
  root: string;
  projectDir: string;
}

const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s;&|<>()"'\\])+/g;

/** The files and folders of the checkout that a shell command names, as in `cp "$CLAUDE_RUNNER_PROJECT/.env.test" .env`. */
export function pathsNamedBy(command: string, { root, projectDir }: Checkout): string[] {
  return (command.match(WORD) ?? [])
    .map((word) => word.replace(/["']|\\(.)/g, '$1').replace(/^[\w-]+=/, ''))
    .map((word) => word.replace(/^\$(CLAUDE_RUNNER_PROJECT|\{CLAUDE_RUNNER_PROJECT\})(?=\/)/, () => projectDir))
    .filter((word) => isWithin(word, projectDir) || isWithin(word, root))
    .flatMap((path) => (existsSync(path) ? resolve(path) : matchesOf(resolve(path))))
    .filter((path) => !isWithin(projectDir, path));
}

/**
 * Returns a function that rewrites paths in the checkout to paths in the copy, except for untracked files. Without it,
 * `node /home/ana/shop/api.js` would run the user's file instead of the copy's.
 */
export function moverToCopy({ root, projectDir }: Checkout, tracked: string[], copy: string): (text: string) => string {
  const folders = [projectDir, root].map(RegExp.escape).join('|');
  const variable = '\\$CLAUDE_RUNNER_PROJECT|\\$\\{CLAUDE_RUNNER_PROJECT\\}';
  const pattern = new RegExp(`(?:(${folders})|${variable})(?![\\w.-])("?)(/[^\\s"':;,&|<>()]*)?`, 'g');
  return (text) =>
    text.replace(pattern, (written, folder: string | undefined, quote: string, rest = '') => {
      const path = relative(root, resolve(`${folder ?? projectDir}${rest}`));
      const isMoved = (folder || rest) && (path.split('/').includes('node_modules') || holdsSource(path, tracked));
      return isMoved ? `${join(copy, relative(root, folder ?? projectDir))}${quote}${rest}` : written;
    });
}

/** Whether git tracks this file, or one in this folder. A `.gitkeep`, as in a folder of uploads, does not count. */
export function holdsSource(path: string, tracked: string[]): boolean {
  return tracked.some((file) => (path === '' || isWithin(file, path)) && !basename(file).startsWith('.'));
}

function matchesOf(pattern: string): string[] {
  const [folder = ''] = /^[^*?]*\/(?=[^/]*[*?])/.exec(pattern) ?? [];
  const options = { cwd: folder, absolute: true, onlyFiles: false, dot: /\/\.[^/]*$/.test(pattern) };
  return existsSync(folder) ? [...new Bun.Glob(pattern.slice(folder.length)).scanSync(options)] : [];
}
