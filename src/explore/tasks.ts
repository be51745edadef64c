// The steps of an exploration, and their order. What finds the most faults for its time comes first.
import { accountOf, sectionsOf } from '../config/accounts.ts';
import { hazardOf } from '../config/hazards.ts';
import type { Config } from '../config/resolve.ts';
import { loadFlows } from '../flows/files/load.ts';
import { escapeBraces } from '../flows/files/placeholders.ts';
import { type ElementQuery, isExpectation, type Step } from '../flows/files/steps.ts';
import { reachesOut } from './forms/safety.ts';
import { saysNew, screenAt } from './naming.ts';
import type { Form, Pressable } from './reading/screen.ts';
import type { Start } from './try-out.ts';

interface OnPage extends Start {
  section: string;
  route: string;
  /** The route that led here. */
  from?: string;
}

/** Looks at a page for what can be done there. */
export interface LookTask extends OnPage {
  kind: 'look';
}

/** Plays one of the team's flows, which is its `way`, to find the pages that it reaches. */
export interface FollowTask extends OnPage {
  kind: 'follow';
}

export interface FormTask extends OnPage {
  kind: 'form';
  /** The end of its flows' names. */
  name: string;
  noun: string;
  form: Form;
  /** It opens with existing data. */
  isEdit: boolean;
  /** What sets it apart from the form of that name: another role, or another button. */
  variant?: string;
  /** The same form at another address. It is tried only if nothing was seen to be saved at the first. */
  isRetry?: true;
  button?: ElementQuery;
  /** The words of a field that has nothing to choose from, until such a record is made. */
  lacks?: string;
  /** Some of its flows have been written. If the run ends now, the next one writes the others. */
  isBegun?: true;
}

export interface ActionTask extends OnPage {
  kind: 'action';
  name: string;
  pressable: Pressable;
}

export type Task = LookTask | FollowTask | FormTask | ActionTask;

/** A second record's page may offer what the first one's state does not. */
const ROUTES_PER_SCREEN = 2;

export function firstTasks(config: Config, wanted: { sections: string[]; routes: string[] }): Task[] {
  const isWanted = (among: string[], one: string): boolean => among.length === 0 || among.includes(one);
  const looks = sectionsOf(config).flatMap((section) => {
    const paths = (config.routes[section] ?? [])
      .map(({ path }) => path)
      .filter((path) => isWanted(wanted.routes, path) && !hazardOf(path) && !reachesOut(path));
    const chosen = [...Map.groupBy(paths, screenAt).values()].flatMap((all) => all.slice(0, ROUTES_PER_SCREEN));
    return (wanted.routes.length > 0 ? paths : chosen).map(
      (route): Task => ({ kind: 'look', section, route, way: [{ goto: escapeBraces(route) }] }),
    );
  });
  const flows =
    wanted.routes.length > 0 ? [] : loadFlows(config).filter(({ isExplored, draft }) => !isExplored && !draft);
  const follows = flows.flatMap(({ recording, as: section = '' }): Task | [] => {
    const way = playablePartOf(recording?.steps ?? []);
    return way[0]?.goto && way.length > 1 ? { kind: 'follow', section, route: way[0].goto, way } : [];
  });
  return inOrder([...looks, ...follows], config).filter(({ section }) => isWanted(wanted.sections, section));
}

export function inOrder(tasks: Task[], config: Config): Task[] {
  const stageOf = (task: Task): number => {
    const isSignedOut = !accountOf(config, task.section).role;
    if (task.kind === 'form') return task.variant && !task.isRetry ? 7 : task.lacks ? 6 : task.isEdit ? 4 : 0;
    if (task.kind === 'action') return 5;
    if (task.setUp) return 6;
    return isSignedOut ? 3 : saysNew(task.route) ? 1 : 2;
  };
  return tasks.toSorted((one, other) => stageOf(one) - stageOf(other));
}

/** A flow's actions, up to the first that needs more than a browser and one role. */
function playablePartOf(steps: Step[]): Step[] {
  const end = steps.findIndex(({ run, mail, as, upload }) => run || mail || as || upload);
  return steps
    .slice(0, end < 0 ? undefined : end)
    .filter((step) => !isExpectation(step))
    .map((step) => ({ ...step, for: undefined }));
}
