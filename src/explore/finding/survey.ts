// Looks at one page for forms and actions, also behind its buttons, and for screens that the config's routes lack.
import { says, wordsOf } from '../../config/action-words.ts';
import { HAZARD, hazardOf } from '../../config/hazards.ts';
import { routeOf } from '../../config/routes.ts';
import type { FlowContext } from '../../flows/context.ts';
import { escapeBraces } from '../../flows/files/placeholders.ts';
import type { Step } from '../../flows/files/steps.ts';
import { canBeSent, leaves, sameForm } from '../forms/get-through.ts';
import { deletes, mayOpenForm, mayPress, touchesAccess } from '../forms/safety.ts';
import { saysNew, screenAt } from '../naming.ts';
import type { Form, Pressable, Screen } from '../reading/screen.ts';
import { type Start, TryOut } from '../try-out.ts';

/** A page, or a state of it that presses lead to. */
interface Spot {
  way: Step[];
  route: string;
}

export interface Surveyed {
  route: string;
  /** `isMain` if the page has the form without a press, and has no other before it. */
  forms: (Spot & { form: Form; isMain: boolean })[];
  /** The controls that change data with no form. */
  actions: (Spot & { pressable: Pressable })[];
  /** Other screens that the page leads to. */
  screens: Spot[];
}

const MAX = { presses: 8, actions: 4, steps: 3 };

/** `isNew` is true the first time that it gets a key, on any page. If the page does not open, it gives its HTTP status. */
export async function survey(
  context: FlowContext,
  start: Start,
  isNew: (key: string) => boolean,
): Promise<Surveyed | number> {
  const { appUrl } = context.config;
  await using tryOut = await TryOut.open(context, start, { onlyLooks: true });
  const screen = await tryOut.screenAfter(start.way);
  const route = tryOut.address;
  if (!screen || tryOut.isRefused || !route.startsWith('/')) return tryOut.status;

  const found: Surveyed = { route, forms: [], actions: [], screens: [] };
  const toPress: { way: Step[]; pressable: Pressable; screen: Screen }[] = [];
  const linkOf = ({ href }: Pressable): string | undefined => href && routeOf(appUrl, href);
  const keyOf = (one: Pressable): string => {
    const link = linkOf(one);
    if (link) return screenAt(link);
    const { field, css, has = '' } = one.target;
    const isTheSameEverywhere = one.isInLayout || (!one.row && /href|action/.test(css ?? ''));
    // A table with the same columns lists the same kind of record, whatever its filter.
    const place = one.row && screen.columns.length > 1 ? `${screen.columns}` : screenAt(route);
    return `${isTheSameEverywhere ? '' : place} ${one.isRow ? one.row?.css : `${field ?? css} ${has}`}`;
  };
  const addAction = (way: Step[], pressable: Pressable): void => {
    // A seeded row would be lost for good if the reset misses its table. Deletes are learned on records of explore's own.
    const isSafe = !pressable.isInLayout && !touchesAccess(pressable, route) && !deletes(pressable);
    if (isSafe && found.actions.length < MAX.actions && isNew(`action ${keyOf(pressable)}`))
      found.actions.push({ way, route, pressable });
  };

  /** Takes note of what `now` has, and `before` did not. */
  function note(way: Step[], now: Screen, before?: Screen): void {
    const forms = now.forms.filter((form) => canBeSent(form) && !sameForm(before, form));
    found.forms.push(...forms.map((form, index) => ({ way, route, form, isMain: !before && index === 0 })));
    // The buttons that appear with a form are its own.
    if (before && forms.length > 0) return;
    const known = new Set(before?.pressables.map(keyOf));
    const usable = now.pressables.filter(
      (one) => !known.has(keyOf(one)) && !one.sendsFields && !leavesForm(one) && mayPress(one),
    );
    // A fault may hit the first row whichever is meant, so the second is used.
    for (const [first, second] of Map.groupBy(usable, keyOf).values()) {
      const pressable = (first?.row && !first.isRow && second ? second : first) as Pressable;
      const link = linkOf(pressable);
      const hazard = link && hazardOf(link, { text: pressable.name });
      const isScreen = says.view(wordsOf(pressable.name)) || saysNew(pressable.name);
      if (link && (hazard ? mayOpenForm(link, pressable.name) && !pressable.row : isScreen))
        found.screens.push({ way: [{ goto: escapeBraces(link) }], route: link });
      else if (link ? acts(link, hazard, pressable) : deletes(pressable)) addAction(way, pressable);
      else if (!pressable.href && way.length < MAX.steps && (!pressable.isAmongFields || saysNew(pressable.name)))
        toPress.push({ way, pressable, screen: now });
    }
    toPress.sort((one, other) => Number(saysNew(other.pressable.name)) - Number(saysNew(one.pressable.name)));
  }

  note(start.way, screen);
  for (let presses = 0, next = toPress.shift(); next && presses < MAX.presses; next = toPress.shift()) {
    if (!isNew(`pressed ${keyOf(next.pressable)}`)) continue;
    const way = [...next.way, { click: next.pressable.target, dialog: 'accept' as const }];
    const { held } = tryOut;
    const after = await tryOut.screenAfter(presses++ === 0 ? way.slice(-1) : way);
    const further = { way: [...next.way, { click: next.pressable.target }], route: tryOut.address };
    if (tryOut.held > held) addAction(next.way, next.pressable);
    else if (further.route.startsWith('/') && screenAt(further.route) !== screenAt(route)) found.screens.push(further);
    else if (after) note(further.way, after, next.screen);
  }
  return found;
}

/** In a row, "Close" or "Cancel" acts on the record. */
function leavesForm(pressable: Pressable): boolean {
  return leaves(pressable) && !pressable.row && pressable.isAmongFields;
}

/** In a row, a token in a link is more likely to guard an action than to be a secret. */
function acts(link: string, hazard: string | undefined, { row }: Pressable): boolean {
  if (hazard === undefined || hazard === HAZARD.secret) return row !== undefined && /[?&]\w*token=/i.test(link);
  return hazard === HAZARD.destroys || hazard === HAZARD.changes || hazard === HAZARD.sessionToken;
}
