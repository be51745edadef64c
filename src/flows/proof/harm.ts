// In a trial the flow's own data is missing, so a step that is meant for it could hit other data.
import { HAZARD, hazardOf } from '../../config/hazards.ts';
import type { Step, Target } from '../files/steps.ts';
import { targetOf } from '../files/steps.ts';
import { picksOwnData } from '../replay/clean-up.ts';
import type { Trials } from './trials.ts';

/** By its words alone: some apps delete by a GET, or in the browser, where nothing can be faked. */
export function looksDestructive(step: Step): boolean {
  const { name, text } = step.click ?? step.dblclick ?? {};
  return !picksOwnData(step) && hazardOf(step.goto ?? '/', { text: name ?? text }) === HAZARD.destroys;
}

/** Whether a step could change other data. `sinceLoss` are the steps that have worked since a write was lost. */
export function mayHarm(step: Step, sinceLoss: Step[], trials: Trials): boolean {
  const steps = [...sinceLoss, step].filter(({ expect }) => !expect);
  if (step.expect || steps.some(picksOwnData)) return false;
  const isForOwnData = trials.clean.writes.withUnique.has(step) && !steps.some((one) => goesByPosition(targetOf(one)));
  return looksDestructive(step) || (trials.writes(step) && !isForOwnData);
}

function goesByPosition(target: Target | undefined): boolean {
  if (!target) return false;
  return target.nth !== undefined || /:(nth|first|last)-/.test(target.css ?? '') || goesByPosition(target.in);
}
