import { NO_SECTION } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { loadFlows } from '../flows/files/load.ts';
import type { FixContext } from './context.ts';

/** Loads the flows and criteria with these names. A criterion that is a copy of a user's flow gets that flow's name. */
export function flowsNamed({ app, criteria }: FixContext, names: string[]): Flow[] {
  const loaded = [...loadFlows(app.config, criteria.policy), ...loadFlows(app.config)];
  const all = loaded.map((flow) => ({ ...flow, name: criteria.nameOf(flow.name) }));
  return names.flatMap((name) => all.find((flow) => flow.name === name) ?? []);
}

/** The config's routes, plus the start page of each flow to fix, as only route checks notice lost page content. */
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

/** The path at which a flow starts. The flow's text wins over its recording, so the path is stable once recorded. */
export function firstPageOf({ start, text, recording }: Flow): string | undefined {
  const path = start ?? (text ? '/' : recording?.steps[0]?.goto);
  return path?.startsWith('/') && !path.includes('{') ? path : undefined;
}
