import { accountOf, sectionsOf } from '../../config/accounts.ts';
import type { FlowContext } from '../../flows/context.ts';
import type { Step } from '../../flows/files/steps.ts';
import { MARKS } from '../forms/values.ts';
import type { TryOut } from '../try-out.ts';
import type { Place } from './place.ts';
import { nowhere } from './presence.ts';

const MAX_ROLES = 2;

/** Expectations that visitors, and other roles that have the same list, do not see the new record there. */
export async function hiddenFromOthers(tryOut: TryOut, { config, role }: FlowContext, { way }: Place): Promise<Step[]> {
  const goto = way[0]?.goto;
  const roleOf = (section: string): string => accountOf(config, section).role;
  const hasList = (section: string): boolean => config.routes[section]?.some(({ path }) => path === goto) ?? false;
  const sections = sectionsOf(config).filter(
    (one) => roleOf(one) !== role.account.role && (!roleOf(one) || hasList(one)),
  );
  const steps: Step[] = [];
  for (const [as] of [...Map.groupBy(way.length > 1 ? [] : sections, roleOf).values()].slice(0, MAX_ROLES)) {
    const screen = await tryOut.screenAfter([{ goto, as, refused: true }]);
    if (screen?.sightings.length === 0) steps.push({ goto, as, refused: true }, nowhere(MARKS.own));
  }
  return steps;
}
