import type { Config } from '../config/resolve.ts';
import { discoverRoutes, type RoleRoutes } from '../discover/discover.ts';
import type { Survey } from '../discover/survey.ts';
import { StatusLine } from '../report/status-line.ts';
import { oneLine, some } from '../system/text.ts';
import { interruptSignal } from './interrupt.ts';
import { warn } from './output.ts';

/** Discovers routes, with its progress on stderr. */
export async function search(config: Config, maxPages?: number): Promise<RoleRoutes[]> {
  using status = new StatusLine();
  const above = (print: (text: string) => void) => (text: string) => {
    status.clear();
    print(text);
  };
  const say = above((text) => process.stderr.write(`${text}\n`));
  say(`Looking for the routes of ${config.appUrl}`);
  const progress = (text: string): void => status.show(oneLine(text));
  return await discoverRoutes(config, { maxPages, signal: interruptSignal(), say, warn: above(warn), progress });
}

/** A line for each cause. */
export function leftOutLines({ leftOut }: Survey): string[] {
  return [...Map.groupBy(leftOut, ({ why }) => why)].map(([why, groups]) => {
    const names = groups.map(({ pattern, count }) => (count > 1 ? `${pattern} (${count})` : pattern));
    return oneLine(`Left out, as ${why}: ${some([...new Set(names)], 12)}`);
  });
}
