import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { CONFIG_FILE } from '../../config/load.ts';
import { resolveConfig } from '../../config/resolve.ts';
import { parseAppUrl } from '../../config/routes.ts';
import { SetupError } from '../../config/setup-error.ts';
import { NEEDS_SIGN_IN } from '../../discover/crawl.ts';
import type { Reach } from '../../discover/discover.ts';
import { likelyDevCommand, likelyUrl } from '../../discover/project.ts';
import { LEADS_OFF } from '../../discover/scout.ts';
import { starterChecks } from '../../discover/starter-checks.ts';
import { configSource, type Starter, writeExtension } from '../../discover/starter-files.ts';
import { surveyOf } from '../../discover/survey.ts';
import { plural, some } from '../../results/wording.ts';
import { ask, confirm } from '../ask.ts';
import { EXIT } from '../exit.ts';
import { leftOutLines, search } from '../searching.ts';
import { type ConfigFlag, shown, warn } from '../whereabouts.ts';

interface InitFlags extends ConfigFlag {
  yes?: boolean;
  force?: boolean;
  driver?: Starter['driver'];
  extension?: string | true;
}

const EXTENSION_FOLDER = 'audit-extension';

export async function init(url: string | undefined, flags: InitFlags): Promise<number> {
  // In `init --extension <url>`, the flag has taken the address for its folder.
  if (!url && /^(https?:|localhost|127\.)/.test(`${flags.extension}`))
    return init(`${flags.extension}`, { ...flags, extension: true });
  const configFile = resolve(flags.config ?? CONFIG_FILE);
  const projectDir = dirname(configFile);
  const { appUrl, driver, extension } = await settleChoices(url, flags, configFile);
  mkdirSync(projectDir, { recursive: true });

  const devCommand = likelyDevCommand(projectDir, appUrl);
  const input = { appUrl, devServer: devCommand ? { command: devCommand } : false };
  const config = resolveConfig(input, { configFile, overrides: { mayLackRoutes: true } });
  const reaches = await search(config);
  const survey = surveyOf(reaches, config);
  const pages = reaches.flatMap((reach) => reach.pages);
  const leftOut = leftOutLines(survey);
  const causes = survey.leftOut.map(({ why }) => why);
  // An app that shows a stranger nothing is most likely behind single sign-on.
  const isShut = pages.length === 0 && (causes.includes(LEADS_OFF) || causes.includes(NEEDS_SIGN_IN));
  if (pages.length === 0 && !isShut) {
    throw new SetupError(
      [`No page was found at ${appUrl}. Give the address at which the app begins.`, ...leftOut].join('\n'),
    );
  }

  const hasSignIn = causes.includes(NEEDS_SIGN_IN) || pages.some(({ content }) => content.hasPassword);
  const routes = isShut ? { main: ['/'] } : survey.routes;
  const extensionDir = extension && relative(projectDir, extension);
  if (extension) writeStarterExtension(extension, appUrl, reaches);
  writeFileSync(configFile, configSource({ projectDir, appUrl, driver, devCommand, extensionDir, routes, hasSignIn }));

  const command = `claude-runner${flags.config ? ` --config ${Bun.$.escape(flags.config)}` : ''}`;
  const lines = [
    `Wrote ${shown(configFile)}: ${plural(Object.values(routes).flat().length, 'route')}, with the ${driver} driver.`,
    extension && `Wrote ${shown(extension)}, with starter checks in its tests.js.`,
    ...leftOut,
    hasSignIn && 'The app has a sign-in. The config says how to sweep the pages behind it.',
    driver === 'claude' &&
      `Load ${extension ? shown(extension) : 'your audit extension'} into Chrome: chrome://extensions, Developer mode, Load unpacked.`,
  ];
  const first = isShut ? ['login main', 'discover'] : driver === 'claude' ? ['doctor'] : [];
  const next = [...first.map((step) => `${command} ${step}`), command].join(', and then ');
  console.log(`${lines.filter(Boolean).join('\n')}\n\nNext: ${next}`);
  return EXIT.ok;
}

function writeStarterExtension(folder: string, appUrl: string, reaches: Reach[]): void {
  const pages = reaches.flatMap((reach) => reach.pages);
  const guarded = reaches.flatMap(({ leftOut }) => [...leftOut].filter(([, why]) => why === NEEDS_SIGN_IN));
  const checks = starterChecks(
    pages,
    guarded.map(([route]) => route),
  );
  writeExtension(folder, appUrl, checks);
  for (const [weakness, group] of Map.groupBy(checks, ({ weakness }) => weakness)) {
    const routes = some(
      group.map(({ route }) => route),
      12,
    );
    if (weakness) warn(`The starter checks say little where a page ${weakness}: ${routes}. Add your own in tests.js.`);
  }
}

/** From the flags, else from the person at the terminal, else the usual. */
async function settleChoices(
  url: string | undefined,
  flags: InitFlags,
  configFile: string,
): Promise<{ appUrl: string; driver: Starter['driver']; extension?: string }> {
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && !flags.yes;
  const claim = async (path: string): Promise<void> => {
    if (flags.force || !existsSync(path) || (canAsk && (await confirm(`${shown(path)} exists. Overwrite it?`)))) return;
    throw new SetupError(`${shown(path)} exists, and was left alone. To overwrite it, add --force.`);
  };

  await claim(configFile);
  const likely = likelyUrl(dirname(configFile));
  const appUrl = parseAppUrl(url ?? (canAsk ? await ask("The app's address?", likely) : likely));
  const wanted =
    flags.extension ?? (canAsk && (await confirm('Also write an audit extension, for checks of your own?')));
  const extension =
    wanted === true ? resolve(configFile, '..', EXTENSION_FOLDER) : wanted ? resolve(wanted) : undefined;
  if (extension) await claim(extension);

  const usual = extension && Bun.which('claude') ? 'claude' : 'direct';
  let driver: string | undefined = flags.driver ?? (canAsk && extension ? undefined : usual);
  while (driver !== 'claude' && driver !== 'direct') {
    driver = await ask('Which driver: claude (your own Chrome, on a subscription) or direct (no model)?', usual);
  }
  return { appUrl, driver, extension };
}
