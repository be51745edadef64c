import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { messageOf, SetupError } from '../system/errors.ts';
import { importsOf, wouldDownload } from './imports.ts';
import { type Config, type Overrides, resolveConfig } from './resolve.ts';
import { provideRunnerModule } from './runner-module.ts';

export const CONFIG_FILE = 'runner.config.ts';

/** The path of `runner.config.ts` in the working directory, or of the file that `--config` names. */
export function findConfigFile(path: string = CONFIG_FILE): string {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const configFile = resolve(isFolder ? join(path, CONFIG_FILE) : path);
  if (existsSync(configFile)) return configFile;
  throw new SetupError(`There is no ${configFile}. Run claude-runner init to write one, or name it with --config.`);
}

/** Reads the config that `findConfigFile` finds. */
export async function loadConfig(path?: string, overrides: Overrides = {}): Promise<Config> {
  const configFile = findConfigFile(path);
  const name = relative('.', configFile);
  const exports = await importConfig(configFile).catch((error: unknown) => {
    throw error instanceof SetupError
      ? error
      : new SetupError(describeImportError(error, name, realpathSync(configFile)));
  });
  if (exports.default === undefined) {
    throw new SetupError(`${name} has no default export. End it with: export default { appUrl, routes };`);
  }

  try {
    const config = resolveConfig(exports.default, { configFile, overrides });
    return { ...config, warnings: config.warnings.map((warning) => `${name}: ${warning}`) };
  } catch (error) {
    throw error instanceof SetupError ? new SetupError(error.message.replace(/^/gm, () => `${name}: `)) : error;
  }
}

async function importConfig(file: string): Promise<{ default?: unknown }> {
  refuseAutoInstall(file);
  provideRunnerModule();
  return import(file);
}

/** Throws if the config imports a package and there is no node_modules. Bun would download it, even if mistyped. */
function refuseAutoInstall(file: string): void {
  const missing = importsOf(file).find(({ path }) => !/^claude-runner(\/|$)/.test(path) && wouldDownload(path, file));
  if (missing)
    throw new SetupError(`${relative('.', file)}: cannot import ${missing.path}. Install it, or fix the path.`);
}

function describeImportError(error: unknown, name: string, file: string): string {
  const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
  if (first instanceof BuildMessage) {
    if (first.position?.lineText.includes('\0') || first.position?.lineText.includes('\uFFFD')) {
      return `${name} is not UTF-8 text. Save it as UTF-8.`;
    }
    const place = first.position ? `${relative('.', first.position.file)}:${first.position.line}` : name;
    return `${place}: ${first.message}. Fix the syntax error there.`;
  }
  if (first instanceof ResolveMessage) return `${name}: cannot import ${first.specifier}. Install it, or fix the path.`;
  const line = first instanceof Error ? first.stack?.split(`${file}:`)[1]?.match(/^\d+/) : undefined;
  return `${name}${line ? `:${line}` : ''} threw while it loaded: ${messageOf(first)}`;
}
