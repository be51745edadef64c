import { NO_SECTION } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { loadFlows } from '../flows/files/load.ts';
import type { FixContext } from './context.ts';

/** The flows and criteria among `names`. A criterion that stands in for a flow gets the flow's name. */
export function flowsNamed({ app, criteria }: FixContext, names: string[]): Flow[] {
  const loaded = [...loadFlows(app.config, criteria.policy), ...loadFlows(app.config)];
  const all = loaded.map((flow) => ({ ...flow, name: criteria.nameOf(flow.name) }));
  return names.flatMap((name) => all.find((flow) => flow.name === name) ?? []);
}

/** The config's routes, plus the first page of each item's flow. Only a route's sweep notices that a page has lost a part. */
export function routesWithFlowPages(context: FixContext): Config['routes'] {
  const routes = { ...context.app.config.routes };
  const names = context.record.fix.items.flatMap((item) => item.routes);
  for (const flow of flowsNamed(context, names)) {
    const [path, section] = [firstPageOf(flow), flow.as ?? NO_SECTION];
    const isListed = Object.values(routes).some((listed) => listed.some((route) => route.path === path));
    if (path && !isListed) routes[section] = [...(routes[section] ?? []), { path, expectRedirect: true }];
  }
  return routes;
}

/** Prefers the flow's text to its recording, so that the answer stays the same once the flow is recorded. */
export function firstPageOf({ start, text, recording }: Flow): string | undefined {
  const path = start ?? (text ? '/' : recording?.steps[0]?.goto);
  return path?.startsWith('/') && !path.includes('{') ? path : undefined;
}
