import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { traitsOf } from '../../config/driver-traits.ts';
import { CONFIG_FILE } from '../../config/load.ts';
import { resolveConfig } from '../../config/resolve.ts';
import { parseAppUrl } from '../../config/routes.ts';
import { NEEDS_SIGN_IN } from '../../discover/crawl.ts';
import { LEADS_OFF } from '../../discover/crawl-tab.ts';
import type { RoleRoutes } from '../../discover/discover.ts';
import { surveyOf } from '../../discover/survey.ts';
import { writeExampleFlow } from '../../init/example-flow.ts';
import { likelyDevCommand, likelyUrl } from '../../init/guess-project.ts';
import { starterChecks } from '../../init/starter-checks.ts';
import { configSource, type Starter, writeExtension } from '../../init/starter-files.ts';
import { SetupError } from '../../system/errors.ts';
import { plural, some } from '../../system/text.ts';
import { ask, confirm } from '../ask.ts';
import { leftOutLines, search } from '../discovery-output.ts';
import { EXIT } from '../exit.ts';
import { print, shown, warn } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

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
  const { appUrl, driver, extension } = await askChoices(url, flags, configFile);
  mkdirSync(projectDir, { recursive: true });

  const devCommand = likelyDevCommand(projectDir, appUrl);
  const input = { appUrl, devServer: devCommand ? { command: devCommand } : false };
  const config = resolveConfig(input, { configFile, overrides: { mayLackRoutes: true } });
  const crawls = await search(config);
  const survey = surveyOf(crawls, config);
  const pages = crawls.flatMap((roleRoutes) => roleRoutes.pages);
  const leftOut = leftOutLines(survey);
  const causes = survey.leftOut.map(({ why }) => why);
  // An app that shows a signed-out visitor nothing is most likely behind single sign-on.
  const isClosed = pages.length === 0 && (causes.includes(LEADS_OFF) || causes.includes(NEEDS_SIGN_IN));
  if (pages.length === 0 && !isClosed) {
    throw new SetupError(
      [`No page was found at ${appUrl}. Give the address at which the app begins.`, ...leftOut].join('\n'),
    );
  }

  const hasSignIn = causes.includes(NEEDS_SIGN_IN) || pages.some(({ content }) => content.hasPassword);
  const routes = isClosed ? { main: ['/'] } : survey.routes;
  const extensionDir = extension && relative(projectDir, extension);
  if (extension) writeStarterExtension(extension, appUrl, crawls);
  writeFileSync(configFile, configSource({ projectDir, appUrl, driver, devCommand, extensionDir, routes, hasSignIn }));
  const example = writeExampleFlow(config.flows.dir);

  const { hasOwnBrowser } = traitsOf({ driver });
  const command = `claude-runner${flags.config ? ` --config ${Bun.$.escape(flags.config)}` : ''}`;
  const lines = [
    `Wrote ${shown(configFile)}: ${plural(Object.values(routes).flat().length, 'route')}, with the ${driver} driver.`,
    extension && `Wrote ${shown(extension)}, with starter checks in its tests.js.`,
    example && `Wrote ${shown(example)}: a draft of a test in plain words. Sweeps leave it out.`,
    ...leftOut,
    hasSignIn && 'The app has a sign-in. The config says how to sweep the pages behind it.',
    !hasOwnBrowser &&
      `Load ${extension ? shown(extension) : 'your audit extension'} into Chrome: chrome://extensions, Developer mode, Load unpacked.`,
  ];
  const first = isClosed ? ['login main', 'discover'] : hasOwnBrowser ? [] : ['doctor'];
  const next = [...first.map((step) => `${command} ${step}`), command].join(', and then ');
  print(`${lines.filter(Boolean).join('\n')}\n\nNext: ${next}`);
  return EXIT.ok;
}

function writeStarterExtension(folder: string, appUrl: string, crawls: RoleRoutes[]): void {
  const pages = crawls.flatMap((roleRoutes) => roleRoutes.pages);
  const guarded = crawls.flatMap(({ leftOut }) => [...leftOut].filter(([, why]) => why === NEEDS_SIGN_IN));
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
async function askChoices(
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
