import { existsSync } from 'node:fs';
import { CONFIG_FILE, loadConfig } from '../../config/load.ts';
import { type Config, resolveConfig } from '../../config/resolve.ts';
import { entryText, sectionLines } from '../../discover/source-text.ts';
import { countOf, countRoutes, pathsOf, type Sections, type Survey, surveyOf } from '../../discover/survey.ts';
import { addToConfig } from '../../discover/write-config.ts';
import { SetupError } from '../../system/errors.ts';
import { plural, printable } from '../../system/text.ts';
import { commandWith, leftOutLines, partialNote, search } from '../discovery-output.ts';
import { EXIT, interruptCode } from '../exit.ts';
import { print, printJson, say, shown } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

interface DiscoverFlags extends ConfigFlag {
  json?: boolean;
  write?: boolean;
  maxPages?: number;
}

export async function discover(appUrl: string | undefined, flags: DiscoverFlags): Promise<number> {
  const hasConfig = flags.config !== undefined || existsSync(CONFIG_FILE);
  if (!hasConfig && flags.write)
    throw new SetupError(`There is no ${CONFIG_FILE} here to add to. Write one: claude-runner init`);
  if (!hasConfig && !appUrl)
    throw new SetupError(`There is no ${CONFIG_FILE} here. Name the app: claude-runner discover <url>`);
  const overrides = { appUrl, mayLackRoutes: true };
  const config = hasConfig ? await loadConfig(flags.config, overrides) : resolveConfig({ appUrl }, { overrides });
  const survey = surveyOf(await search(config, { maxPages: flags.maxPages }), config);
  const written = flags.write ? await write(config, survey.missing) : undefined;

  const again = `${commandWith(flags, 'discover')}${flags.write ? ' --write' : ''}`;
  const notes = [written?.note, partialNote(survey, again)].filter((note) => note !== undefined);
  if (flags.json) {
    printJson(survey);
    for (const note of notes) say(printable(note));
  } else
    print(printable([...blocksOf(survey, hasConfig ? config : undefined, written?.isDone), ...notes].join('\n\n')));
  return interruptCode() ?? (written?.isDone === false ? EXIT.failed : EXIT.ok);
}

async function write(config: Config, missing: Sections): Promise<{ isDone: boolean; note: string }> {
  const file = `${config.configFile}`;
  if (countOf(missing) === 0) return { isDone: true, note: `${shown(file)} was left as it is.` };
  const obstacle = await addToConfig(config, file, missing);
  return obstacle
    ? { isDone: false, note: `${shown(file)} was left as it is, as ${obstacle}. Paste the missing routes into it.` }
    : { isDone: true, note: `Added ${countRoutes(missing)} to ${shown(file)}.` };
}

function blocksOf(survey: Survey, config: Config | undefined, isWritten = false): string[] {
  const { routes, missing, gone, redirected } = survey;
  const lack =
    countOf(missing) === 0 ? 'lacks none of them.' : `${isWritten ? 'lacked' : 'lacks'} ${countOf(missing)}:`;
  const named = new Set([...pathsOf(missing), ...pathsOf(config?.routes ?? {})]);
  const distinct = new Set(pathsOf(routes));
  const covered = distinct.difference(named).size;
  const blocks = [
    [`Found ${countRoutes(routes)}.${config && countOf(routes) > 0 ? ` The config ${lack}` : ''}`],
    sectionLines(missing).map((line) => `  ${line}`),
    config && covered > 0
      ? [`Not needed, as another route has the same pattern or screen: ${plural(covered, 'route')}.`]
      : [],
    gone.length > 0 ? ['In the config, but no longer in the app:', ...gone.map((route) => `  ${route}`)] : [],
    redirected.length > 0
      ? [
          'These routes of the config redirect. If that is intended, write them like this:',
          ...redirected.map((entry) => `  ${entryText(entry)},`),
        ]
      : [],
    leftOutLines(survey),
  ];
  return blocks.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
}
