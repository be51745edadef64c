// A worktree that lacks a package or a variable fails on every page. That is no fault for claude to fix.

import { withRemedy } from '../copy/explain.ts';
import { recipeOfFix } from '../copy/recipe.ts';
import { isFlow } from '../results/labels.ts';
import { stateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { SetupError } from '../system/errors.ts';
import { cut, some } from '../system/text.ts';
import type { FixContext } from './context.ts';
import { sweepWorktree } from './sweep-copy.ts';

const MAX_SAMPLES = 3;
const SHOWN_LINES = 12;

/** Rejects with a `SetupError` unless the app starts, and one of the routes that work in the user's checkout works. */
export async function checkWorktree(context: FixContext): Promise<void> {
  const { app, record } = context;
  record.begin(`Starting the app in its copy, at ${app.config.appUrl}.`);
  const { failure } = await app.start();
  if (failure) throw notWorking(context, failure);

  const { routes, havePassed } = samplesOf(context);
  const problems: string[] = [];
  for (const route of routes) {
    const swept = await sweepWorktree(context, { routes: [route], isBrief: true });
    const results = swept.down === undefined ? [...swept.seen.values()].map(({ result }) => result) : [];
    const isBroken = results.every(({ status, httpStatus = 0 }) =>
      havePassed ? status !== 'passed' : httpStatus >= 500,
    );
    if (!isBroken || (swept.down === undefined && results.length === 0)) return;
    problems.push(swept.down ?? `${results[0]?.errors[0]}`);
  }
  if (problems.length === 0) return;
  const lines = app.output.split('\n').map((line) => cut(line, 200));
  const isLong = lines.length > 2 * SHOWN_LINES;
  const output = isLong ? [...lines.slice(0, SHOWN_LINES), '…', ...lines.slice(-SHOWN_LINES)] : lines;
  const what = `${some(routes)} ${havePassed ? 'passed in your checkout, and not there' : 'cannot be opened there'}: ${problems[0]}`;
  throw notWorking(context, [what, "The dev server's output:", ...output].join('\n'));
}

/** Routes that passed in the latest sweep or, with no sweep, the first of the config. */
function samplesOf({ config, record }: FixContext): { routes: string[]; havePassed: boolean } {
  const sweep = readSweep(stateFolder(config.stateDir).journal, () => {});
  const passed = [...(sweep?.jobs.values() ?? [])].filter(({ id }) => sweep?.results.get(id)?.status === 'passed');
  const routes = sweep
    ? passed.map(({ subject }) => subject.name)
    : Object.values(config.routes)
        .flat()
        .map(({ path }) => path);
  const others = routes.filter(
    (route) => !isFlow(route) && !record.pending.some((item) => item.routes.includes(route)),
  );
  return { routes: [...new Set(others)].slice(0, MAX_SAMPLES), havePassed: sweep !== undefined };
}

function notWorking({ config }: FixContext, detail: string): SetupError {
  return new SetupError(withRemedy(detail, recipeOfFix(config)));
}
