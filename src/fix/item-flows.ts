import { NO_SECTION } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { loadFlows } from '../flows/files/load.ts';
import { isFlow } from '../results/labels.ts';
import type { FixContext } from './context.ts';

/** The flows and criteria of these names, under these names. */
export function flowsNamed({ app, criteria }: FixContext, names: string[]): Flow[] {
  if (!names.some(isFlow)) return [];
  const ofCriteria = loadFlows(app.config, criteria.policy);
  const all = [...ofCriteria, ...loadFlows(app.config)].map((flow) => ({ ...flow, name: criteria.nameOf(flow.name) }));
  return names.flatMap((name) => all.find((flow) => flow.name === name) ?? []);
}

/** The config's routes, and the first page of each item's flow. A replay reads no outline, so such a page is swept too. */
export function withPagesOfFlows(context: FixContext): Config['routes'] {
  const routes = { ...context.app.config.routes };
  const names = context.record.fix.items.flatMap((item) => item.routes);
  for (const flow of flowsNamed(context, names)) {
    const [path, section] = [firstPageOf(flow), flow.as ?? NO_SECTION];
    const isListed = Object.values(routes).some((listed) => listed.some((route) => route.path === path));
    if (path && !isListed) routes[section] = [...(routes[section] ?? []), { path, expectRedirect: true }];
  }
  return routes;
}

/** For a flow with a text it is the same before and after the flow is recorded. */
export function firstPageOf({ start, text, recording }: Flow): string | undefined {
  const path = start ?? (text ? '/' : recording?.steps[0]?.goto);
  return path?.startsWith('/') && !path.includes('{') ? path : undefined;
}
