import type { Step } from './steps.ts';

/** What both files of a flow may set. The text's front matter goes before the recording's. */
export interface Settings {
  as?: string;
  start?: string;
  lock?: string;
  draft?: boolean;
  /** Messages of the page checks to overlook. */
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
  settings: Settings;
  title?: string;
  items: Item[];
  /** What it says outside the list. */
  notes: string;
  /** Changes with whatever could make a recording wrong. */
  hash: string;
}

/** The `.flow.yaml`. Its first step is a `goto`. */
export interface Recording extends Settings {
  /** The hash of the text that it was recorded from. Missing if a person wrote it. */
  source?: string;
  /** The hash of the steps as they were proved. Missing if a person or an earlier release wrote the file. */
  proof?: string;
  answerOnly?: string;
  steps: Step[];
  afterwards: Step[];
}

export interface Flow extends Settings {
  name: string;
  text?: FlowText;
  /** Missing if there is none, or if the text has changed since. */
  recording?: Recording;
  recordingFile: string;
  /** What that file holds, if it exists. */
  recordingYaml?: string;
  isNewlyRecorded?: boolean;
}

/** The item that a step serves. An action that does not say belongs to the one action between its neighbours' items. */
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
