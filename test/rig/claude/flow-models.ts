// Parts of scripted models that record and repair flows.
import type { Conversation, Model, Steps } from './scripted-api.ts';

/** Calls one of the runner's tools, and gives its answer. */
export async function* call(tool: string, input = {}): Steps<string> {
  return (yield { tool: `mcp__runner__${tool}`, input }).text;
}

/** Throws if a step is not kept, so that no test passes on a cheat that was never tried. */
export async function* act(steps: object[], options = {}): Steps<string> {
  const answer = yield* call('act', { steps, ...options });
  if (answer.match(/^Kept as/gm)?.length !== steps.length) throw new Error(`A step was not kept:\n${answer}`);
  return answer;
}

/** Sends a whole recording, and gives the runner's verdict. */
export async function* submit({ steps, afterwards = [] }, finish = {}): Steps<string> {
  yield* act(steps);
  if (afterwards.length > 0) yield* act(afterwards, { afterwards: true });
  return yield* call('finish', finish);
}

/** The element that a page, as claude is shown it, lists first after each of these texts in turn. */
export function refOf(page: string, ...texts: string[]): { ref: string } {
  const pattern = new RegExp(`${texts.map(RegExp.escape).join('[^]*?')}.*?\\[ref=(\\w+)\\]`);
  const [, ref] = pattern.exec(page) ?? [];
  if (!ref) throw new Error(`There is no ${texts.join(' … ')} in:\n${page}`);
  return { ref };
}

export function flowOf({ prompt }: Conversation): string {
  return /(?:Record|Repair) the flow "(.+?)"/.exec(prompt)?.[1];
}

/** A model for each flow, by its name. */
export function byFlow(models: Record<string, Model>): Model {
  return (conversation) => models[flowOf(conversation)](conversation);
}
