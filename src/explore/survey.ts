// Looks at one page for forms, also behind its buttons, and for screens that the config's routes lack.
import { says, wordsOf } from '../config/action-words.ts';
import { hazardOf } from '../config/hazards.ts';
import { routeOf } from '../config/routes.ts';
import type { FlowContext } from '../flows/context.ts';
import type { Step } from '../flows/files/steps.ts';
import { leaves, sameForm } from './forms/get-through.ts';
import { deletes, mayPress } from './forms/safety.ts';
import { screenAt } from './naming.ts';
import type { FoundForm, Pressable } from './reading/screen.ts';
import { TryOut } from './try-out.ts';

export interface Surveyed {
  forms: FoundForm[];
  /** Other screens that the page leads to. */
  screens: { way: Step[]; route: string }[];
}

const MAX_PRESSES = 5;

/** `pressed` has the buttons that were tried on other pages. Undefined if the page does not open. */
export async function survey(context: FlowContext, way: Step[], pressed: Set<string>): Promise<Surveyed | undefined> {
  const { appUrl } = context.config;
  await using tryOut = await TryOut.open(context, way, { onlyLooks: true });
  const screen = await tryOut.screenAfter(way);
  const route = tryOut.address;
  if (!screen || tryOut.isRefused || !route.startsWith('/')) return undefined;

  const forms = screen.forms.map((form, index): FoundForm => ({ way, route, form, isMain: index === 0 }));
  const screens: Surveyed['screens'] = screen.pressables.flatMap(({ href, name }) => {
    const goto = href && routeOf(appUrl, href);
    return goto && says.view(wordsOf(name)) && !hazardOf(goto, { text: name }) ? { way: [{ goto }], route: goto } : [];
  });

  const keyOf = ({ name, target, isInLayout }: Pressable): string =>
    `${isInLayout ? '' : screenAt(route)} ${target.css ?? name}`;
  const openers = screen.pressables.filter(
    (one) => !one.href && !one.sendsFields && !leaves(one) && !deletes(one) && mayPress(one),
  );
  const likeliestFirst = openers.toSorted((one, other) => Number(makes(other)) - Number(makes(one)));
  const distinct = [...new Map(likeliestFirst.toReversed().map((one) => [keyOf(one), one])).values()];
  const due = likeliestFirst.filter((one) => distinct.includes(one) && !pressed.has(keyOf(one)));
  // The buttons around a form are mostly those of its fields, such as an editor's.
  for (const [index, opener] of due
    .filter((one) => forms.length === 0 || makes(one))
    .slice(0, MAX_PRESSES)
    .entries()) {
    pressed.add(keyOf(opener));
    const click: Step = { click: opener.target };
    const after = await tryOut.screenAfter(index === 0 ? [click] : [...way, click]);
    const further = { way: [...way, click], route: tryOut.address };
    if (further.route.startsWith('/') && screenAt(further.route) !== screenAt(route)) screens.push(further);
    else
      for (const form of after?.forms ?? [])
        if (!sameForm(screen, form)) forms.push({ ...further, form, isMain: false });
  }
  return { forms, screens };
}

function makes({ name }: Pressable): boolean {
  return /^(\+|(new|add|create|edit|reply|write)\b)/i.test(name.trim());
}
