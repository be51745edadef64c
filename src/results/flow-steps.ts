// This file is bundled into the HTML report, so it must import no library.

import type { StepResult } from './flow.ts';
import type { Attachment } from './job.ts';

/** Consecutive recorded steps that belong to the same list item of the flow's Markdown file, or to no item. */
export interface StepGroup {
  item?: string;
  steps: StepResult[];
}

export function groupByItem(steps: StepResult[]): StepGroup[] {
  const groups: StepGroup[] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (last && last.item === step.item) last.steps.push(step);
    else groups.push({ item: step.item, steps: [step] });
  }
  return groups;
}

/** Instructions to reproduce a flow by hand, up to its failure. Uses the flow's written items, or else its steps. */
export function stepsByHand(steps: StepResult[]): string[] {
  const failedAt = steps.findIndex(({ status }) => status === 'failed');
  const reached = failedAt < 0 ? steps.filter(({ isCleanUp }) => !isCleanUp) : steps.slice(0, failedAt + 1);
  const done = reached.filter(({ status }) => status === 'passed' || status === 'failed');
  const [first, ...rest] = done;
  // List the opening "go to" step separately, since the flow's first written item does not name the start page.
  const start =
    first?.text.startsWith('go to ') && rest[0]?.item === first.item ? [{ ...first, item: undefined }, ...rest] : done;
  // Strip the leading "1." from each item, because the report numbers the list itself.
  return groupByItem(start).flatMap(
    ({ item, steps }) => item?.replace(/^\d+[.)]\s+/, '') ?? steps.map(({ text }) => text),
  );
}

/** Whether a failure kept later steps from running. */
export function wasCutShort(steps: StepResult[] = []): boolean {
  return steps.some(({ status, isCleanUp }) => status === 'not-run' && !isCleanUp);
}

export function isStepScreenshot({ name }: Attachment): boolean {
  return /^step-\d+$/.test(name);
}

export function screenshotOf({ screenshot }: StepResult, attachments: Attachment[] = []): Attachment | undefined {
  return attachments.find(({ name }) => name === screenshot);
}
