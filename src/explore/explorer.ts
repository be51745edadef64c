// Does the tasks of an exploration: looking at a page, and learning a form.
import { accountOf, sectionsOf } from '../config/accounts.ts';
import { idsIn, pathOf } from '../config/address-parts.ts';
import { hazardOf } from '../config/hazards.ts';
import type { Config } from '../config/resolve.ts';
import { type FlowContext, Interruption } from '../flows/context.ts';
import { escapeBraces } from '../flows/files/placeholders.ts';
import type { Step } from '../flows/files/steps.ts';
import type { ExploredForm } from '../results/reach.ts';
import { reachesOut, whyKeptOff } from './forms/safety.ts';
import { learnEdit } from './learning/learn-edit.ts';
import { learnRecord } from './learning/learn-record.ts';
import type { Learned, Subject } from './learning/subject.ts';
import { nameOf, nounOf, screenAt } from './naming.ts';
import type { Exploration, Task } from './progress.ts';
import type { FoundForm } from './reading/screen.ts';
import { survey } from './survey.ts';
import type { ExploredFlows } from './writing/explored-flows.ts';
import { inWords, Lesson } from './writing/lesson.ts';
import { type FlowFiles, proveLesson, textOf } from './writing/prove-lesson.ts';

/** How many screens beyond the config's routes are looked at, and how many presses may lead to one. */
const MAX = { further: 200, presses: 3 };

/** The pages to start from. Those that look like a form come first, and signed-out ones last. */
export function firstTasks(config: Config, isWanted: (section: string, route: string) => boolean): Task[] {
  const tasks = sectionsOf(config).flatMap((section) =>
    (config.routes[section] ?? [])
      .filter(({ path }) => isWanted(section, path) && !hazardOf(path) && !reachesOut(path))
      .map(({ path }): Task => ({ section, route: path, way: [{ goto: escapeBraces(path) }] })),
  );
  const rankOf = ({ section, route }: Task): number =>
    (accountOf(config, section).role ? 0 : 2) + (/\b(add|new|create)\b/i.test(route) ? 0 : 1);
  return tasks.toSorted((one, other) => rankOf(one) - rankOf(other));
}

export class Explorer {
  readonly #pressed = new Set<string>();

  constructor(
    private readonly exploration: Exploration,
    private readonly flows: ExploredFlows,
    private readonly log: (text: string) => void,
  ) {}

  /** Looks at the task's page. Returns the tasks that follow from it: its new forms, and then its new screens. */
  async look({ section, way, route }: Task, context: FlowContext): Promise<{ forms: Task[]; screens: Task[] }> {
    const { seen, forms, queue } = this.exploration;
    const found = await survey(context, way, this.#pressed);
    const isNew = (key: string): boolean => !seen.includes(key) && seen.push(key) > 0;
    if (found) isNew(`screen ${screenAt(route)}`);
    const isKnown = (one: string): boolean =>
      seen.includes(`screen ${screenAt(one)}`) || queue.some((task) => screenAt(task.route) === screenAt(one));
    const hasRoom = seen.filter((key) => key.startsWith('further ')).length < MAX.further;
    const screens = (hasRoom && this.exploration.goesFurther ? (found?.screens ?? []) : []).filter(
      (one) =>
        one.way.length <= MAX.presses &&
        !reachesOut(one.route) &&
        !isKnown(one.route) &&
        isNew(`further ${screenAt(one.route)}`),
    );
    // A form that one role is stuck on may work for another.
    const isDue = (form: FoundForm): boolean =>
      forms.every(({ name, outcome }) => name !== keyOf(form) || outcome === 'stuck') &&
      isNew(`form ${section} ${keyOf(form)}`);
    return {
      forms: (found?.forms ?? []).filter(isDue).map((form) => ({ section, way: form.way, route: form.route, form })),
      screens: screens.map((one) => ({ section, ...one, from: route })),
    };
  }

  /** Learns the form, and writes its flows. Undefined if it turns out to save nothing, as a filter does. */
  async learn(
    { section, from }: Task,
    found: FoundForm,
    context: FlowContext,
    reset: () => Promise<void>,
  ): Promise<(ExploredForm & { written: string[] }) | undefined> {
    const { route, way, form } = found;
    const name = nameOf(found);
    const base = { name: keyOf(found), route, section, flows: [], written: [] };
    const keptOff = whyKeptOff(form, route);
    if (keptOff) return { ...base, outcome: 'kept-off', detail: keptOff };
    const isEdit = changesData(found);
    const guarding = this.flows.guarding(name).filter((flow) => flow.startsWith('change-') === isEdit);
    if (guarding.length > 0) return { ...base, outcome: 'through', flows: guarding };

    const subject: Subject = {
      context,
      way,
      form,
      route,
      noun: nounOf(found),
      near: routesNear(found, from, section, context.config),
      reset,
    };
    const as = accountOf(context.config, section).role ? section : undefined;
    const learning = isEdit ? learnEdit(subject) : learnRecord(subject);
    const { outcome, detail, lessons } = await learning.catch(asStuck);
    this.log(
      `Learned ${name} at ${route}: ${outcome}, with ${lessons.map(({ verb }) => verb).join(', ') || 'no flow'} to prove.`,
    );
    if (outcome === 'only-shows') return undefined;

    const files = new Map<string, FlowFiles>();
    for (const lesson of lessons.filter(({ verb }) => this.flows.mayWrite(`${verb}-${name}`))) {
      const proved = await proveLesson(lesson, as, context).catch((error: unknown) => `${asStuck(error).detail}`);
      if (typeof proved === 'string') this.log(`${lesson.verb}-${name} was not proved. ${proved}`);
      else files.set(`${lesson.verb}-${name}`, proved);
    }
    this.log(`Proved ${files.size} of ${lessons.length}.`);
    const written = [...files.keys()];
    const flows = lessons
      .filter(({ finding }) => !finding)
      .map(({ verb }) => `${verb}-${name}`)
      .filter((one) => files.has(one));
    if (outcome === 'stuck' && lessons.length === 0 && this.flows.mayWrite(`finish-${name}`))
      files.set(`finish-${name}`, { text: textOf(draftOf(subject, detail), as, true) });
    for (const [flow, content] of files) this.flows.write(flow, content);
    const unproved = lessons.length > 0 && written.length === 0 ? 'none of its flows passed the proof' : undefined;
    return { ...base, outcome, detail: detail ?? unproved, flows, written };
  }
}

function keyOf(found: FoundForm): string {
  return `${changesData(found) ? 'change' : 'add'}-${nameOf(found)}`;
}

/** A form that opens with its first text filled in shows existing data. */
function changesData({ form, route }: FoundForm): boolean {
  const texts = form.fields.filter(({ type }) => /^(text|long|email)$/.test(type));
  const isFilled =
    texts.length === 0 || texts.filter(({ value }) => value).length > texts.length / 2 || texts[0]?.value !== '';
  return isFilled && !/\b(add|new|create)\b/i.test(route);
}

/** The page that led to the form, the form's own page, and the routes that share most of its path. */
function routesNear(
  { route, way }: FoundForm,
  from: string | undefined,
  section: string,
  { routes }: Config,
): string[] {
  const shared = (other: string): number =>
    `${other}\0`.split('').findIndex((character, index) => character !== route[index]);
  const isList = (path: string): boolean =>
    !hazardOf(path) &&
    !/\b(add|new|create|edit|change)\b/i.test(path) &&
    idsIn(path).every((id) => idsIn(route).includes(id));
  const paths = (routes[section] ?? []).map(({ path }) => escapeBraces(path)).filter(isList);
  const parent = pathOf(route).replace(/(?<=\/)(add|new|create)\/?$/, '');
  const nearest = paths.toSorted((one, other) => shared(other) - shared(one) || one.length - other.length);
  const own = [parent === pathOf(route) ? undefined : parent, from, way[0]?.goto].flatMap((one) =>
    one && isList(one) ? one : [],
  );
  return [...own, ...nearest.slice(0, 4), ...paths.slice(0, 1)];
}

/** A form that signs the role out must not look like an expired session, or the role would be given up. */
function asStuck(error: unknown): Learned {
  if (!(error instanceof Interruption) || error.outcome.kind !== 'signed-out') throw error;
  return { outcome: 'stuck', detail: 'a sign-out that it causes', lessons: [] };
}

function draftOf({ way, noun }: Subject, detail = ''): Lesson {
  const opening = way.length > 1 ? 'Open the form, fill it in' : 'Fill in the form';
  const expectation: Step = { expect: 'text', value: '{unique}' };
  return new Lesson('finish', `The form for a ${noun} saves what is entered`)
    .do(`${opening} with {unique} in its first text, and save it. (explore was stuck on ${inWords(detail)})`, way)
    .expect('after a reload, the app shows what was entered.', [expectation]);
}
