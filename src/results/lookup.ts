// The report's page uses these too, so they import no library.

import type { FlowFacts } from './flow.ts';
import { isFlow } from './labels.ts';
import type { RouteResult, Summary } from './summary-types.ts';

/** The result of a route or a flow. Undefined while it is pending. */
export function resultOf(name: string, { results, flows }: Summary): (RouteResult & FlowFacts) | undefined {
  return entryOf(isFlow(name) ? flows : results, name);
}

/** The results of routes and flows together, by name. */
export function allResults({ results, flows }: Summary): Record<string, RouteResult & FlowFacts> {
  return { ...results, ...flows };
}

/** `record[name]`, but safe for a flow whose name every object has, such as `constructor`. */
export function entryOf<Value>(record: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}
