import { withSecretsMasked } from '../config/address-secrets.ts';
import { HAZARD } from '../config/hazards.ts';
import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import { discoverRoutes, type RoleRoutes, type SearchOptions } from '../discover/discover.ts';
import { WHY } from '../discover/reasons.ts';
import type { Survey } from '../discover/survey.ts';
import { StatusLine } from '../report/terminal.ts';
import { cut, oneLine } from '../system/text.ts';
import { interruptCode, interruptSignal } from './exit.ts';
import { say, warn } from './output.ts';
import type { ConfigFlag } from './project-paths.ts';

const NAMED = 8;

/** Discovers routes, with its progress on stderr. After Ctrl+C it returns what it has found so far. */
export async function search(config: Config, options: SearchOptions = {}): Promise<RoleRoutes[]> {
  using status = new StatusLine();
  const { redact } = createRedactor(config);
  const masked = (text: string): string => redact(withSecretsMasked(text));
  const above = (print: (text: string) => void) => (text: string) => {
    status.clear();
    print(masked(text));
  };
  say(`Looking for the routes of ${config.appUrl}`);
  const progress = (text: string): void => status.show(oneLine(masked(text)));
  return await discoverRoutes(config, {
    ...options,
    signal: interruptSignal(),
    say: above(say),
    warn: above(warn),
    progress,
  });
}

/** Lists the URLs that the crawl left out, with one line for each reason. */
export function leftOutLines({ leftOut }: Survey): string[] {
  const nameOf = ({ pattern, count, sameAs }: Survey['leftOut'][number]): string => {
    const notes = [count > 1 && count, sameAs && `see ${cut(sameAs, 60)}`].filter(Boolean);
    return cut(pattern, 60) + (notes.length > 0 ? ` (${notes.join(', ')})` : '');
  };
  return [...Map.groupBy(leftOut, ({ why }) => why)].map(([why, groups]) => {
    const names = [...new Set(groups.map(nameOf))];
    const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : '';
    const remedy = why === HAZARD.doubtful ? '. If one of these only shows a page, add it to routes.' : '';
    return oneLine(`Left out, as ${why}: ${names.slice(0, NAMED).join(', ')}${more}${remedy}`);
  });
}

/** A note for the user if the crawl ended early. `again` is the command that finds the remaining routes. */
export function partialNote({ leftOut }: Survey, again: string): string | undefined {
  if (interruptCode()) return `The crawl was interrupted, so these routes are only a part. To find the rest: ${again}`;
  if (leftOut.some(({ why }) => why === WHY.sessionLost))
    return `A session ended during the crawl, so these routes are only a part. To find the rest: ${again}`;
  if (!leftOut.some(({ why }) => why === WHY.pastBudget)) return undefined;
  return `The crawl reached its page limit, so there may be more routes. To find them: ${again} --max-pages <count>`;
}

export function commandWith({ config }: ConfigFlag, name?: string): string {
  return ['claude-runner', config && `--config ${Bun.$.escape(config)}`, name].filter(Boolean).join(' ');
}
