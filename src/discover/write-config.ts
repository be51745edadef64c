import { isUtf8 } from 'node:buffer';
import { accessSync, constants, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/resolve.ts';
import { isBug, messageOf } from '../system/errors.ts';
import { replaceFile } from '../system/files.ts';
import { insertRoutes } from './insert-routes.ts';
import type { Sections } from './survey.ts';

const COMPUTED = 'its routes are computed or imported';

/**
 * Adds routes to the config file. If the result cannot be verified, leaves the file unchanged and returns the reason.
 */
export async function addToConfig(config: Config, configFile: string, added: Sections): Promise<string | undefined> {
  try {
    const file = realpathSync(configFile);
    accessSync(file, constants.W_OK);
    const bytes = readFileSync(file);
    if (!isUtf8(bytes)) return 'it is not UTF-8 text';
    const source = await insertRoutes(bytes.toString(), added);
    if (source === undefined) return COMPUTED;

    // Write the draft next to the config, so that its relative imports work.
    const draft = join(dirname(file), `.${crypto.randomUUID()}.${basename(file)}`);
    using _draft = { [Symbol.dispose]: () => rmSync(draft, { force: true }) };
    writeFileSync(draft, source, { mode: 0o600 });
    const loaded = await loadConfig(draft, { mayLackRoutes: true });
    if (!holdsBoth(loaded, config, added)) return `${COMPUTED}, or it has changed meanwhile`;
    replaceFile(file, source);
    return undefined;
  } catch (error) {
    if (isBug(error)) throw error;
    return `it could not be written (${messageOf(error)})`;
  }
}

/**
 * Checks that the edit added exactly these routes. The edited list could be shared with another setting, or be
 * overridden by a spread.
 */
function holdsBoth(loaded: Config, before: Config, added: Sections): boolean {
  const entriesOf = (sections: Record<string, readonly (string | { path: string })[]>): string[] =>
    Object.entries(sections).flatMap(([name, entries]) =>
      entries.map((entry) => JSON.stringify([name, typeof entry === 'string' ? entry : entry.path])),
    );
  const settingsOf = ({ auth, discover }: Config): unknown => [auth.authPaths, discover];
  return (
    Bun.deepEquals(new Set(entriesOf(loaded.routes)), new Set([...entriesOf(before.routes), ...entriesOf(added)])) &&
    Bun.deepEquals(settingsOf(loaded), settingsOf(before))
  );
}
