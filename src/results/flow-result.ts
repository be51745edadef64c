import type { FlowFacts } from './flow.ts';
import { isStepScreenshot } from './flow-steps.ts';
import type { Attachment } from './job.ts';
import { worstOf } from './route-result.ts';
import type { FlowResult, RouteResult, RunResult, Summary } from './summary-types.ts';

/** Adds what only a flow has to the result that its jobs sum up to. */
export function flowResult(result: RouteResult, runs: RunResult[]): FlowResult {
  const { steps } = worstOf(runs);
  return {
    ...result,
    title: runs.find(({ title }) => title)?.title,
    repaired: runs.some(({ repaired }) => repaired),
    recorded: runs.some(({ recorded }) => recorded) || undefined,
    answerOnly: runs.find(({ answerOnly }) => answerOnly)?.answerOnly,
    steps,
  };
}

/** For the history: steps are most of a flow's result, and no comparison needs them. */
export function withoutSteps(summary: Summary): Summary {
  const flows = Object.entries(summary.flows).map(([name, flow]) => [
    name,
    { ...dropSteps(flow), runs: flow.runs?.map(dropSteps) },
  ]);
  const unfinished = Object.entries(summary.unfinished).map(([name, { runs, pending }]) => [
    name,
    { runs: runs.map(dropSteps), pending },
  ]);
  return { ...summary, flows: Object.fromEntries(flows), unfinished: Object.fromEntries(unfinished) };
}

function dropSteps<Result extends FlowFacts & { attachments?: Attachment[] }>(result: Result): Result {
  return { ...result, steps: undefined, attachments: result.attachments?.filter((one) => !isStepScreenshot(one)) };
}
