import { existsSync } from 'node:fs';
import { CONFIG_FILE, loadConfig } from '../../config/load.ts';
import { resolveConfig } from '../../config/resolve.ts';
import { sectionLines } from '../../discover/source-text.ts';
import { type Sections, surveyOf } from '../../discover/survey.ts';
import { SetupError } from '../../system/errors.ts';
import { plural, printable } from '../../system/text.ts';
import { leftOutLines, search } from '../discovery-output.ts';
import { EXIT } from '../exit.ts';
import { print, printJson } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

export async function discover(
  appUrl: string | undefined,
  flags: ConfigFlag & { json?: boolean; maxPages?: number },
): Promise<number> {
  const hasConfig = flags.config !== undefined || existsSync(CONFIG_FILE);
  if (!hasConfig && !appUrl)
    throw new SetupError(`There is no ${CONFIG_FILE} here. Name the app: claude-runner discover <url>`);
  const overrides = { appUrl, mayLackRoutes: true };
  const config = hasConfig ? await loadConfig(flags.config, overrides) : resolveConfig({ appUrl }, { overrides });
  const survey = surveyOf(await search(config, flags.maxPages), config);
  if (flags.json) {
    printJson(survey);
    return EXIT.ok;
  }

  const count = (sections: Sections): number => Object.values(sections).flat().length;
  const { routes, missing, gone } = survey;
  const verdict =
    !hasConfig || count(routes) === 0
      ? ''
      : ` The config lacks ${count(missing) === 0 ? 'none of them.' : `${count(missing)}:`}`;
  const blocks = [
    [`Found ${plural(count(routes), 'route')}.${verdict}`],
    sectionLines(missing).map((line) => `  ${line}`),
    gone.length > 0 ? ['In the config, but no longer there:', ...gone.map((route) => `  ${route}`)] : [],
    leftOutLines(survey),
  ];
  print(
    printable(
      blocks
        .filter((lines) => lines.length > 0)
        .map((lines) => lines.join('\n'))
        .join('\n\n'),
    ),
  );
  return EXIT.ok;
}
