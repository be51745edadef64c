// Turns what pages offer into tasks. Each form and each action becomes one task, however many pages have it.
import { pathOf } from '../../config/address-parts.ts';
import type { FlowContext } from '../../flows/context.ts';
import { reachesOut, wordsIn } from '../forms/safety.ts';
import { MARKS } from '../forms/values.ts';
import { nameOfAction, namesOf, nounOf, saysNew, screenAt } from '../naming.ts';
import type { Exploration, MetForm } from '../progress.ts';
import type { FollowTask, LookTask, Task } from '../tasks.ts';
import { TryOut } from '../try-out.ts';
import { type Surveyed, survey } from './survey.ts';

/** How many screens beyond the config's routes are looked at, and how many steps may lead to one. */
const MAX = { further: 200, steps: 3 };

export class Finder {
  constructor(
    private readonly exploration: Exploration,
    private readonly onUnexplored?: (task: Task, reason: string) => void,
  ) {}

  async look(task: LookTask, context: FlowContext): Promise<Task[]> {
    const { section, setUp, from } = task;
    const { seen, queue, goesFurther } = this.exploration;
    // A page is tried with a record of its own only if the seed has shown nothing to do there.
    if (setUp && seen.includes(`used ${screenAt(task.route)}`)) return [];
    // An attempt that is cut short is repeated, so nothing counts as seen before it has ended.
    const keys = new Set(seen);
    const isNew = (key: string): boolean => keys.size < keys.add(key).size;
    const found = await survey(context, task, isNew);
    if (typeof found === 'number') {
      if (found >= 500) this.onUnexplored?.(task, `It answered ${found}.`);
      return [];
    }
    isNew(`screen ${screenAt(found.route)}`);
    if (found.forms.length + found.actions.length > 0) isNew(`used ${screenAt(found.route)}`);

    const isKnown = (route: string): boolean =>
      keys.has(`screen ${screenAt(route)}`) || queue.some((one) => screenAt(one.route) === screenAt(route));
    const hasRoom = seen.filter((key) => key.startsWith('further ')).length < MAX.further;
    const screens = (hasRoom && goesFurther ? found.screens : []).filter(
      ({ way, route }) =>
        way.length <= MAX.steps && !reachesOut(route) && !isKnown(route) && isNew(`further ${screenAt(route)}`),
    );
    const actions = found.actions.map((action) => ({ ...action, name: nameOfAction(action.route, action.pressable) }));
    const tasks: Task[] = [
      ...found.forms.flatMap((form) => this.#taskFor(form, task, isNew)),
      ...actions.flatMap((action): Task | [] =>
        isNew(`press ${action.name}`) ? { kind: 'action', section, setUp, from, ...action } : [],
      ),
      ...screens.map((screen): Task => ({ kind: 'look', section, setUp, from: found.route, ...screen })),
    ];
    seen.splice(0, seen.length, ...keys);
    return tasks;
  }

  /** Each page that the flow reaches is looked at from the seed, and if need be after the flow's steps up to there. */
  async follow({ section, way }: FollowTask, context: FlowContext): Promise<Task[]> {
    await using tryOut = await TryOut.open(context, { way });
    const tasks: Task[] = [];
    for (const [index, step] of way.entries()) {
      if (await tryOut.firstFailing([step])) break;
      const route = tryOut.address;
      const look: LookTask = { kind: 'look', section, route, way: [{ goto: route }] };
      const isMet = tasks.some(
        (task) => screenAt(task.route) === screenAt(route) && Boolean(task.setUp) === tryOut.writes > 0,
      );
      if (!route.startsWith('/') || reachesOut(route) || isMet) continue;
      if (!this.exploration.seen.includes(`screen ${screenAt(route)}`)) tasks.push(look);
      if (tryOut.writes > 0) tasks.push({ ...look, setUp: way.slice(0, index + 1) });
    }
    return tasks;
  }

  #taskFor(
    found: Surveyed['forms'][number],
    { section, setUp, from }: LookTask,
    isNew: (key: string) => boolean,
  ): Task[] {
    const { met } = this.exploration;
    const { way, route, form } = found;
    const keys = form.fields.map(({ key }) => key.replace(/\d+/g, '0'));
    const own = {
      noun: nounOf(found),
      path: screenAt(pathOf(route)),
      action: form.action,
      keys,
      isEdit: changesData(found),
    };
    const known = met.find((other) => isSameForm(own, other));
    const task = { kind: 'form' as const, section, setUp, from, way, route, form, noun: own.noun, isEdit: own.isEdit };
    // The form that edits a record of explore's own has been learned with that record.
    const editsNeeded = form.fields.some(({ value, options }) => value.includes(MARKS.needed) && options.length === 0);
    if (editsNeeded) return [];
    if (known?.sections.includes(section)) {
      const isRetry = !own.isEdit && own.path === known.path && isNew(`retry ${known.name}`);
      return isRetry ? [{ ...task, name: known.name, variant: 'again', isRetry }] : [];
    }
    if (known) {
      known.sections.push(section);
      return [{ ...task, name: known.name, variant: `as-${section}` }];
    }
    const isFree = (name: string): boolean => met.every((other) => other.name !== name || other.isEdit !== own.isEdit);
    const name = namesOf(found).find(isFree);
    if (!name) return [];
    met.push({ ...own, name, sections: [section] });
    return [{ ...task, name }];
  }
}

/** One form may stand at several addresses, and have a few more fields for one record or role than for another. */
function isSameForm(one: Omit<MetForm, 'name' | 'sections'>, other: MetForm): boolean {
  const shared = one.keys.filter((key) => other.keys.includes(key)).length;
  const most = Math.max(one.keys.length, other.keys.length);
  if (one.isEdit !== other.isEdit) return false;
  const hasSamePlace = one.path === other.path || (one.action.startsWith('/') && one.action === other.action);
  return (one.noun === other.noun && shared > most / 2) || (hasSamePlace && shared === most);
}

/** A form that opens with words in its texts shows existing data. Numbers and dates are often only defaults. */
function changesData({ form, route, isMain }: Surveyed['forms'][number]): boolean {
  const texts = form.fields.filter(
    ({ type, value }) => /^(text|long|email)$/.test(type) && !/^[\d\s:./-]+$/.test(value),
  );
  const filled = texts.filter(({ value }) => value);
  const isFilled =
    texts.length === 0
      ? form.fields.every(({ type, value }) => value || type !== 'number') && !saysNew(form.buttons[0]?.name ?? '')
      : filled[0] === texts[0] || filled.length > texts.length / 2;
  const isSettings = /\b(settings?|preferences|prefs|config\w*|options|profile)$/.test(wordsIn(pathOf(route)));
  return (isFilled || (isSettings && isMain && !saysNew(form.buttons[0]?.name ?? ''))) && !saysNew(route);
}
