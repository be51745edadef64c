import { destinationOf, judgeLanding, placeOf, queryOf } from '../../browser/landing.ts';
import { readResultSource } from '../../config/read-result.ts';
import type { Config } from '../../config/resolve.ts';
import type { Attempt } from '../../results/driver.ts';
import { audit, type Settings, type Task } from './in-page.ts';
import { optionNames, pickOption } from './pick-option.ts';

/** Gives one JavaScript expression that audits the open page, and resolves to an `Answer` within 30 s. */
export type PageScript = (attempt: Pick<Attempt, 'token' | 'route' | 'url'>, listFrom?: number) => string;

export function pageScriptFor(config: Config, waits: Pick<Settings, 'settle' | 'panelWait'>): PageScript {
  const { readResult, mode = false, ...ids } = config.auditPanel;
  const settings = Object.entries({ ...ids, ...waits, mode, deadline: config.deadline });
  const written = new Map(settings.map(([name, value]) => [name, literal(value)]));
  written.set('readResult', readResult ? 'readResult' : 'false');

  const parts = [placeOf, queryOf, judgeLanding, pickOption].join(';');
  const main = `${audit}`.replace(/SETTINGS\.(\w+)/g, (_, name: string) => `(${written.get(name)})`);
  const reader = readResult ? `const readResult = ${readResultSource(readResult)};` : '';
  const code = minify(`(task => { ${parts}; ${reader} return (${main})(task) })(TASK)`).replace(/TASK\);\s*$/, '');

  return ({ token, route, url }, listFrom) => {
    const to = destinationOf(config, url, route.expectRedirect);
    const task: Task = { token, to, names: optionNames(config.appUrl, route.path), listFrom };
    return `${code}${literal(task)})`;
  };
}

function minify(source: string): string {
  const options = { loader: 'js', inline: true, minify: true } as const;
  return new Bun.Transpiler(options).transformSync(source);
}

// A model copies backslashes and backticks badly, and a backtick could close the prompt's code block.
function literal(value: unknown): string {
  const json = JSON.stringify(value);
  return /[\\`]|[^ -~]/.test(json) ? `JSON.parse(decodeURIComponent("${encodeURIComponent(json)}"))` : json;
}
