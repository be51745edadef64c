import type { Step } from './steps.ts';

/** What either file of a flow may set. If both do, the text's front matter wins. */
export interface FlowSettings {
  as?: string;
  start?: string;
  lock?: string;
  draft?: boolean;
  /** Page-check messages to ignore in this flow. */
  ignore?: string[];
}

/** One numbered line of a flow's text. */
export interface Item {
  /** Its position, from 1. */
  number: number;
  kind: 'action' | 'expect' | 'afterwards';
  text: string;
}

/** The `.flow.md`. */
export interface FlowText {
  settings: FlowSettings;
  title?: string;
  items: Item[];
  /** The text outside the numbered list. */
  notes: string;
  /** Changes with `as`, `start`, the items and the notes. A recording of another hash is out of date. */
  hash: string;
}

/** The `.flow.yaml`. Its first step is a `goto`. */
export interface Recording extends FlowSettings {
  /** The hash of the text that it was recorded from. Missing if a person wrote it. */
  source?: string;
  /** The hash of the steps as they were proved. Missing if a person or an earlier release wrote the file. */
  proof?: string;
  /** Why the flow sends a write and reads nothing back, as when the app refuses the input. */
  answerOnly?: string;
  steps: Step[];
  afterwards: Step[];
}

export interface Flow extends FlowSettings {
  name: string;
  text?: FlowText;
  /** Missing if there is none, or if the text has changed since. */
  recording?: Recording;
  recordingFile: string;
  /** The content of `recordingFile`, if the file exists. */
  recordingYaml?: string;
  isNewlyRecorded?: boolean;
}

/** The item that a step serves. For an action with no `for`: the only action item between its neighbours' items. */
export function itemOf({ text }: Flow, steps: Step[], index: number): Item | undefined {
  const { items = [] } = text ?? {};
  const step = steps[index];
  if (!step || step.for || step.expect) return items[(step?.for ?? 0) - 1];
  const from = steps.slice(0, index).findLast((one) => one.for)?.for ?? 1;
  const to = steps.slice(index).find((one) => one.for)?.for ?? items.length;
  const [only, other] = items.slice(from - 1, to).filter(({ kind }) => kind === 'action');
  return other ? undefined : only;
}

export function cleanUpItemOf({ text }: Flow, step: Step): Item | undefined {
  const items = text?.items.filter(({ kind }) => kind === 'afterwards') ?? [];
  return items.find(({ number }) => number === step.for) ?? items[0];
}

export function describeItem({ number, text }: Item): string {
  return `${number}. ${text}`;
}
