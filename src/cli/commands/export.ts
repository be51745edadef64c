import { join, resolve } from 'node:path';
import { loadConfig } from '../../config/load.ts';
import { exportProject } from '../../export/export-project.ts';
import { DIFFERENCES } from '../../export/project/left-out.ts';
import { writeFolder } from '../../export/write-folder.ts';
import { plural, printable, shellQuote } from '../../system/text.ts';
import { EXIT } from '../exit.ts';
import { print, shown, warn } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

async function exportTests(typed: string | undefined, flags: ConfigFlag & { force?: boolean }): Promise<number> {
  const config = await loadConfig(flags.config);
  config.warnings.forEach(warn);
  const folder = typed ? resolve(typed) : join(config.configDir, 'playwright-export');
  const { files, routes, flows, variables, notes } = await exportProject(config, folder);
  const { kept, removed } = writeFolder(folder, files, flags.force);

  const section = (heading: string, lines: string[]): void => {
    if (lines.length > 0) print(`\n${heading}\n${lines.map((line) => `  ${printable(line)}`).join('\n')}`);
  };
  print(printable(`Exported ${plural(routes, 'route')} and ${plural(flows, 'flow')} to ${shown(folder)}.`));
  section('Kept, since you have edited them:', kept);
  section('Removed, since they are no longer needed:', removed);
  section('Not carried over:', notes);
  section('Every export differs from a sweep in these ways:', DIFFERENCES);
  section(
    `Set these in the environment, or in ${shown(join(folder, '.env'))}:`,
    [...variables].map(([name, meaning]) => `${name}: ${meaning}`),
  );
  section('Next:', [
    `cd ${shellQuote(shown(folder))}`,
    'npm install',
    'npx playwright install chromium',
    'npx playwright test',
  ]);
  return EXIT.ok;
}

// The command's name is a reserved word.
export { exportTests as export };
