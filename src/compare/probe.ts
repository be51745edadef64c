import type { Control } from '../browser/view/controls.ts';
import type { Input } from '../browser/view/inputs.ts';
import { NO_SECTION } from '../config/accounts.ts';
import { choosesScreen, isId, parametersOf, segmentsOf } from '../config/address-parts.ts';
import type { Job } from '../results/job.ts';
import { targetName } from '../results/labels.ts';
import type { CapturedPage } from './capture.ts';
import type { Side } from './version.ts';

const MAX_QUOTE = 60;

/** One thing that is done to both versions: opening an address as a role, and perhaps one action on that page. */
export interface Probe {
  /** The job whose result the probe counts towards. It also gives the browser and the device. */
  job: Job;
  /** The section whose account opens the page. `NO_SECTION` is a signed-out visitor. */
  section: string;
  /** The route to open on each version. They differ only for a link that leads elsewhere on the head. */
  path: Record<Side, string>;
  action?: Action;
  /** Set for a link that is new on the head, or that has another address there. */
  changedLink?: { on: Probe; text: string; isNew: boolean };
  /** Set if steps that write come first. */
  after?: Writing;
  /** The job's own page has the same rows on both versions, so other rows here are due to this search, sort or filter. */
  hasOwnRows?: boolean;
  /** The job's own page differs, so this page is rendered on the base, for the judge to learn what is data there. */
  isContext?: boolean;
  /** The route that the action leads to, if its form says so. The action is carried out only if that page may differ. */
  resultPath?: string;
  /** The base's page on which the action was chosen. What the action adds to it may be used next. */
  chosenOn?: UsablePage;
  /** An action has led to this page, and it is used as a route's page is. */
  isReached?: boolean;
  /** Opening the page may store something, so that is done after the others, and followed by a reset. */
  mayWrite?: true;
}

interface Writing {
  /** The role that plays the steps. */
  role: string;
  /** The steps, in words. */
  steps: string[];
  /** Such as `after the flow pay`. */
  phrase: string;
  /** Set if the probe opens nothing, and stands for the page that this step has left open. */
  stepIndex?: number;
}

/** An element of the base's page. If the head has reworded it, its position among its kind finds it there. */
export type Placed<Element> = Element & { index: number; count: number };

/** A page of the base, with the elements from which actions are chosen. */
export interface UsablePage {
  controls: Placed<Control>[];
  inputs: Placed<Input>[];
  page: CapturedPage;
  screen: string;
  /** Both versions run the same scripts on the same HTML and data. Only an action that asks the server can differ then. */
  runsAlike: boolean;
  /** The screen can be compared by its HTML, and so can a search whose form stays on it. */
  isPlain: boolean;
  /** The page's scripts ask for its data, as those of a single-page app do. */
  loadsData: boolean;
}

export type Action = ElementAction | { kind: 'sign-out' };

export type ElementAction = (
  | { kind: 'press'; control: Placed<Control> }
  /** `search` also presses Enter after typing. For `slide`, the text is the number to move to. */
  | { kind: 'search' | 'type' | 'choose' | 'slide'; input: Placed<Input>; text: string }
  | { kind: 'tick' | 'hover' | 'click' | 'scroll'; input: Placed<Input> }
) & {
  /** Comes first, and opens the menu, popover, tab or dialog that holds the element. */
  opener?: ElementAction;
  /** The head's page lacked the element, had nothing in its place, and was not reported for that. */
  seemsLost?: boolean;
};

export function probeOf(job: Job, path: string, section = job.section): Probe {
  return { job, section, path: { base: path, head: path } };
}

/** What a person does to see what the probe saw. */
export function stepsOf(probe: Probe): string[] {
  const { job, section, path, action, changedLink, after } = probe;
  if (after?.stepIndex !== undefined) return after.steps;
  if (changedLink) return [...stepsOf(changedLink.on), `Follow the link ${quoted(changedLink.text)}.`];
  const target = targetName(job);
  const isSignedOut = section === job.section ? !job.role : section === NO_SECTION;
  const signIn = isSignedOut ? 'Sign out.' : `Sign in as ${section}.`;
  return [
    ...(after?.steps ?? []),
    ...(section !== job.section || job.role !== (after?.role ?? '') ? [signIn] : []),
    `Open ${path.head}${target && ` on ${target}`}`,
    ...partsOf(action).map((part) => `${wordsOf(part).command}.`),
  ];
}

/** The start of a finding's message, such as `On /orders, after a search for "Ann",`. */
export function introOf(probe: Probe): string {
  const { job, section, path, action, changedLink, after } = probe;
  if (changedLink) return introOf(changedLink.on);
  const role = section === NO_SECTION ? ' for a signed-out visitor' : ` as ${section}`;
  const nouns = partsOf(action).map((part) => wordsOf(part).noun);
  const when = action ? `after ${nouns.join(' and ')}` : after?.phrase;
  return `On ${path.head}${section === job.section ? '' : role},${when ? ` ${when},` : ''}`;
}

/** The screen that a route shows, whatever its record, order or filter: `/orders/7?sort=date` gives `/orders/*`. */
export function screenOf(route: string): string {
  const path = segmentsOf(route).map((segment) => (isId(segment) ? '*' : segment));
  const choices = parametersOf(route).filter(choosesScreen);
  return [`/${path.join('/')}`, ...choices.map((choice) => choice.join('=')).sort()].join(' ');
}

export function quoted(text: string): string {
  // Cut between words, since a part of a secret would not be redacted.
  return `"${text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE).replace(/\s*\S*$/, '')}…` : text}"`;
}

function partsOf(action?: Action): Action[] {
  if (!action) return [];
  return action.kind !== 'sign-out' && action.opener ? [action.opener, action] : [action];
}

function wordsOf(action: Action): { command: string; noun: string } {
  if (action.kind === 'sign-out')
    return { command: 'Sign out, and open a page that needs a sign-in', noun: 'signing out' };
  if (action.kind === 'press')
    return { command: `Press ${quoted(action.control.name)}`, noun: `a press of ${quoted(action.control.name)}` };
  const { kind, formUrl } = action.input;
  const name = quoted(action.input.name);
  // An element with no name is called by its kind.
  const element = action.input.name === kind ? `the ${kind}` : `the ${kind} ${name}`;
  const enter = formUrl ? 'press Enter' : 'press Enter if the list does not change';
  const text = 'text' in action ? quoted(action.text) : '';
  return {
    search: { command: `Type ${text} into ${name}, and ${enter}`, noun: `a search for ${text}` },
    type: { command: `Type ${text} into ${name}`, noun: `typing ${text}` },
    choose: { command: `Choose ${text} in ${name}`, noun: `choosing ${text} in ${name}` },
    tick: { command: `Click ${element}`, noun: `a click on ${element}` },
    click: { command: `Click ${element}`, noun: `a click on ${element}` },
    slide: { command: `Move ${element} to ${text}`, noun: `moving ${element} to ${text}` },
    scroll: { command: `Scroll to the end of ${element}`, noun: `scrolling to the end of ${element}` },
    hover: { command: `Hover over ${name}`, noun: `hovering over ${name}` },
  }[action.kind];
}
