import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StepResult } from '../../results/flow.ts';
import { groupByItem, screenshotOf } from '../../results/flow-steps.ts';
import type { JobSummary } from '../../results/summary-types.ts';
import { Picture } from './attachments.tsx';
import { useSource } from './files.ts';

const STATUSES: Record<StepResult['status'], { mark: string; label: string; tone: string }> = {
  passed: { mark: '✓', label: 'passed', tone: 'good' },
  failed: { mark: '✗', label: 'failed', tone: 'bad' },
  skipped: { mark: '–', label: 'skipped: no such element', tone: 'plain' },
  'not-run': { mark: '·', label: 'not run', tone: 'plain' },
};

/** Lists a flow's steps, grouped by the flow's written items, with a screenshot of the selected step. */
export function FlowSteps({ job }: { job: JobSummary }): VNode | null {
  const { steps = [], attachments } = job;
  const [chosenIndex, choose] = useState<number>();
  if (steps.length === 0) return null;

  const failed = failedStepOf(job);
  const fullSize = attachments?.find(({ name }) => name === 'screenshot');
  const pathOf = (step: StepResult): string | undefined =>
    ((step === failed && fullSize) || screenshotOf(step, attachments))?.path;
  const pictured = steps.filter(pathOf);
  const chosen = steps[chosenIndex ?? -1] ?? stepToOpen(pictured);
  const chosenPath = chosen && pathOf(chosen);
  const screen = chosenPath && <Screen key={chosenPath} step={chosen} path={chosenPath} />;
  const listOf = (some: StepResult[]): VNode[] =>
    groupByItem(some).map((group) => (
      <div class="flow-item">
        {group.item && (
          <p class={group.steps.every(({ status }) => status === 'not-run') ? 'muted' : ''}>{group.item}</p>
        )}
        <ol>
          {group.steps.map((step) => (
            <li class={`flow-step ${step.status}`}>
              <StepRow
                step={step}
                path={pathOf(step)}
                isChosen={step === chosen}
                onChoose={() => choose(steps.indexOf(step))}
              />
              {step.error && <p class="notice bad">{step.error}</p>}
              {step === chosen && <div class="flow-screen inline">{screen}</div>}
            </li>
          ))}
        </ol>
      </div>
    ));

  const cleanUp = steps.filter(({ isCleanUp }) => isCleanUp);
  // The screenshot is rendered twice, and CSS shows one copy: beside the list if there is room, else under the step.
  return (
    <div class="flow">
      <div>
        {listOf(steps.filter(({ isCleanUp }) => !isCleanUp))}
        {cleanUp.length > 0 && (
          <div class="flow-clean-up">
            <h3>Clean-up</h3>
            {listOf(cleanUp)}
          </div>
        )}
      </div>
      {screen && <div class="flow-screen beside">{screen}</div>}
    </div>
  );
}

/** The step at which the flow failed. It is shown with the job's `screenshot`, which is larger than a step's. */
export function failedStepOf({ steps = [] }: JobSummary): StepResult | undefined {
  return steps.find(({ status, isCleanUp }) => status === 'failed' && !isCleanUp);
}

/** The step to select at first: the failed step, or else the last step before the clean-up. */
function stepToOpen(steps: StepResult[]): StepResult | undefined {
  return steps.find(({ status }) => status === 'failed') ?? steps.filter(({ isCleanUp }) => !isCleanUp).at(-1);
}

interface StepProps {
  step: StepResult;
  /** The path of the step's screenshot. A step with none cannot be chosen. */
  path: string | undefined;
  isChosen: boolean;
  onChoose(): void;
}

function StepRow({ step: { text, status }, path, isChosen, onChoose }: StepProps): VNode {
  const { mark, label, tone } = STATUSES[status];
  const words = (
    <>
      <span class={`mark ${tone}`} role="img" aria-label={label}>
        {mark}
      </span>
      <span class="text">{text}</span>
      {tone === 'plain' && (
        <span class="muted small" aria-hidden="true">
          {label}
        </span>
      )}
    </>
  );
  if (!path) return <div class="line">{words}</div>;
  return (
    <button type="button" class="line" aria-pressed={isChosen} onClick={onChoose}>
      {words}
      <Miniature key={path} path={path} />
    </button>
  );
}

function Miniature({ path }: { path: string }): VNode | null {
  const source = useSource(path);
  const [isMissing, setMissing] = useState(false);
  return isMissing ? null : <img src={source} alt="" loading="lazy" onError={() => setMissing(true)} />;
}

function Screen({ step, path }: { step: StepResult; path: string }): VNode {
  const caption = `${step.status === 'failed' ? 'Where it failed' : 'After the step'}: ${step.text}`;
  return (
    <>
      <Picture path={path} label={caption} />
      <p class="muted small" aria-hidden="true">
        {caption}
      </p>
    </>
  );
}
