// With `resetData`, a press that writes is also done for real. This file chooses those presses.

import { identityOf } from '../../checks/controls/press.ts';
import { says, wordsOf } from '../../config/action-words.ts';
import { decoded } from '../../config/address-parts.ts';
import { routeOf } from '../../config/routes.ts';
import { escapeBraces } from '../../flows/files/placeholders.ts';
import type { Step } from '../../flows/files/steps.ts';
import { playStep } from '../../flows/replay/play-step.ts';
import { isError } from '../../results/failure.ts';
import type { Capture } from '../capture.ts';
import type { Comparison } from '../comparison.ts';
import { type Probe, quoted, screenOf } from '../probe.ts';
import type { Trial } from '../trial.ts';
import { BEYOND_RESET } from './beyond-reset.ts';
import { compareScenario } from './compare-scenario.ts';
import { type Pressable, pressForReal } from './press-for-real.ts';
import type { Scenario } from './scenario.ts';

/** Each press costs a reset of both versions. */
const BUDGET = { all: 16, perRoute: 3 };
/** How many other routes are opened afterwards. A delete may take rows of other tables with it. */
const MAX_ROUTES = { delete: 12, other: 3 };
const MAIL_ADDRESS = /\w@[\w-]+\.\w/;

interface Press {
  probe: Probe;
  pressable: Pressable;
  name: string;
  /** The same for presses that run the same code. */
  identity: string;
  isDelete: boolean;
}

export class RealPresses {
  readonly #done = new Set<string>();

  /** Does the presses that one route's trials call for, and returns their own trials. The first given is the route's page. */
  async compare(trials: Trial[], comparison: Comparison): Promise<Trial[]> {
    const [own] = trials;
    if (!own || !comparison.versions.head.reset) return [];
    // A press that differs already needs no second finding.
    const open = trials.filter((trial) => trial.pairAt(0) && !comparison.causes.differencesIn(trial).some(isError));
    const found: Trial[] = [];
    const most = Math.min(BUDGET.all, this.#done.size + BUDGET.perRoute);
    for (const press of [...deletesOn(own).slice(0, 1), ...open.flatMap(heldPressOf), ...deletesOn(own).slice(1)]) {
      if (this.#done.size >= most || this.#done.has(press.identity)) continue;
      this.#done.add(press.identity);
      found.push(...(await compareScenario(scenarioOf(press), comparison)).trials);
    }
    return found;
  }
}

function heldPressOf({ probe, seen }: Trial): Press[] {
  const capture = seen.base[0]?.capture;
  if (probe.action?.kind !== 'press' || probe.action.opener || !capture?.held.length) return [];
  const { control } = probe.action;
  const { name, hints } = control;
  if (!staysInData(`${name} ${hints}`, capture)) return [];
  const identity = capture.held.map(
    ({ method, url }) => `${method} ${screenOf(routeOf(capture.appUrl, url) ?? '')} ${name}`,
  );
  return [{ probe, pressable: { control }, name, identity: `${identity}`, isDelete: false }];
}

/** The page's controls and links that delete. The other probes never press those. */
function deletesOn({ probe, seen }: Trial): Press[] {
  const { capture, usables } = seen.base[0] ?? {};
  if (!capture?.page || !usables || capture.status >= 400 || capture.asksToSignIn) return [];
  const screen = screenOf(probe.path.base);
  const controls = usables.controls.flatMap((control, index, { length: count }) => {
    const { name, hints, isInLayout } = control;
    if (isInLayout || !saysDelete(name) || !staysInData(`${name} ${hints}`, capture)) return [];
    return { name, pressable: { control: { ...control, index, count } }, identity: `${screen} ${identityOf(control)}` };
  });
  const links = capture.page.links.flatMap(({ href, text: name, isInMenu }) => {
    const route = routeOf(capture.appUrl, href);
    if (!route || isInMenu || !saysDelete(name) || !staysInData(`${name} ${route}`, capture)) return [];
    return { name, pressable: { link: route }, identity: `delete ${screenOf(route)}` };
  });
  return [...controls, ...links].map((one) => ({ ...one, probe, isDelete: true }));
}

function saysDelete(name: string): boolean {
  // A longer text is the title of a record, such as "Delete button is missing".
  return says.destroy(wordsOf(name)) && new Set(wordsOf(name).split(' ')).size <= 3;
}

/** Whether a press seems to change only the app's data, going by its words, its page and the requests that it sends. */
export function staysInData(label: string, { appUrl, url, page, held }: Capture): boolean {
  const routes = [url, ...held.map((request) => request.url)].map((one) => routeOf(appUrl, one));
  const words = wordsOf([label, ...routes].join(' ').replace(/[/?&=#]/g, ' '));
  const bodies = decoded(held.map(({ body }) => body).join(' ')).replaceAll(new URL(appUrl).origin, '');
  return (
    !routes.includes(undefined) &&
    !says.signOut(words) &&
    !BEYOND_RESET.test(words) &&
    !page?.fields.some(({ type }) => type === 'password') &&
    !MAIL_ADDRESS.test(bodies) &&
    !bodies.includes('://')
  );
}

function scenarioOf({ probe: { job, path }, pressable, name, isDelete }: Press): Scenario {
  const press: Step = { click: { text: escapeBraces(name) }, dialog: 'accept' };
  const recording = { steps: [{ goto: escapeBraces(path.base) }, press], afterwards: [] };
  const words = [`Open ${path.head}`, `Press ${quoted(name)}${isDelete ? ', and confirm' : ''}.`];
  return {
    job,
    flow: { name: job.subject.name, recording, recordingFile: '' },
    unique: crypto.randomUUID(),
    phraseAt: (index) => (index === 0 ? 'from the seed' : `after a press of ${quoted(name)}`),
    wordsUpTo: (index) => words.slice(0, index + 1),
    maxRoutes: isDelete ? MAX_ROUTES.delete : MAX_ROUTES.other,
    play: (step, player) => (step === press ? pressForReal(pressable, isDelete, step, player) : playStep(step, player)),
  };
}
