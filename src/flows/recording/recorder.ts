// The implementation of claude's recording tools. Each method returns the text that claude gets back.

import { Refusal } from '../../agent/tool.ts';
import { runLogChecks } from '../../checks/log-checks.ts';
import { cut, oneLine } from '../../system/text.ts';
import { addressLine, bytesOf, drawPage, withoutKnownLayout } from '../browser-tools/draw-page.ts';
import { type PageNode, readPageTree } from '../browser-tools/page-tree.ts';
import type { FlowContext } from '../context.ts';
import type { Recording } from '../files/flow.ts';
import type { Step } from '../files/steps.ts';
import { prove, whyFailed } from '../proof/prove.ts';
import { failedStep, replay } from '../replay/replay.ts';
import { Draft } from './draft.ts';
import { readStep } from './read-step.ts';

/** A recording or repair task for claude: where it starts, how its steps are validated, and where they are saved. */
export interface RecordingTask {
  /** The steps that are played before claude begins. */
  first: Step[];
  /** Builds the recording from claude's steps. Throws a `Refusal` if they break the task's rules. */
  recordingOf(draft: Pick<Recording, 'steps' | 'afterwards' | 'answerOnly'>, isComplete: boolean): Recording;
  /** Stores the result. It is called before claude gets its answer, so that a crash afterwards loses nothing. */
  keep(result: RecordingResult): void;
}

export type RecordingResult =
  | { kind: 'proved'; recording: Recording }
  /** The app has a bug: the recording's last step fails with `error`. */
  | { kind: 'failing'; recording: Recording; error: string }
  | { kind: 'gave-up'; reason: string };

type SentStep = Record<string, unknown>;

const STOP = 'You are done. Call no more tools.';
const TRY_AGAIN =
  'To change a step, call restart. Then send the steps and the clean-up again, in the form in which they were kept, with your changes.';
const REFUSED_WRITE =
  'If the app refuses each of these requests by design, and so stores nothing for it, change no step: call finish with ' +
  "answerOnly, and no restart. The flow's other writes may store data as usual.";

export class FlowRecorder implements AsyncDisposable {
  result?: RecordingResult;
  /** The reason why the runner rejected claude's latest `finish` call. */
  refusal?: string;
  /** The latest clean-up that claude has sent. It is used to remove the data of claude's abandoned drafts. */
  cleanUp?: Pick<Recording, 'steps' | 'afterwards'>;
  #seen?: { address: string; tree: PageNode; lines: string[] };
  readonly #reportedErrors = new Set<string>();

  private constructor(
    private readonly context: FlowContext,
    private readonly task: RecordingTask,
    private draft: Draft,
  ) {}

  static async open(context: FlowContext, task: RecordingTask): Promise<FlowRecorder> {
    return new FlowRecorder(context, task, await Draft.open(context, task.first));
  }

  get keptSteps(): Step[] {
    return this.draft.steps;
  }

  async look(find?: string): Promise<string> {
    const { player } = this.draft;
    await player.waits.forPage(player.context.config.settle);
    const tree = await readPageTree(player.view);
    const lines = drawPage(tree, find);
    this.#seen = { address: player.address, tree, lines: find ? (this.#seen?.lines ?? []) : lines };
    return [addressLine(player.address), ...lines].join('\n');
  }

  async act(steps: SentStep[], isCleanUp: boolean): Promise<string> {
    const { draft } = this;
    const lines: string[] = [];
    for (const [index, sent] of steps.entries()) {
      try {
        const step = await this.#read(sent, isCleanUp);
        const remarks = await (isCleanUp ? draft.addToCleanUp(step) : draft.add(step));
        const name = isCleanUp ? `clean-up step ${draft.afterwards.length}` : `step ${draft.steps.length}`;
        lines.push([`Kept as ${name}: ${JSON.stringify(step)}`, ...remarks].join(' '));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const rest = index < steps.length - 1 ? ' The steps after it were not run.' : '';
        lines.push(`FAILED, and not kept: ${cut(JSON.stringify(sent), 300)}\n${oneLine(error.message)}${rest}`);
        break;
      }
    }
    if (draft.afterwards.length > 0) this.cleanUp = { steps: draft.steps, afterwards: draft.afterwards };
    return [...lines, ...this.#newErrors(), await this.#lookAgain()].join('\n');
  }

  async restart(): Promise<string> {
    await this.#closeDraft();
    this.draft = await Draft.open(this.context, this.task.first.slice(0, 1));
    const [first] = this.draft.steps;
    // All refs are new after a restart, so claude has to get the whole page, and not only the changes.
    if (this.#seen) this.#seen.address = '';
    return `Started again, with a new {unique} and only this step: ${JSON.stringify(first)}\n${await this.#lookAgain()}`;
  }

  /** Verifies claude's finished recording. Throws a `Refusal` with the reason if it is not accepted. */
  async finish({ failing, answerOnly }: { failing?: SentStep; answerOnly?: string }): Promise<string> {
    const { player, steps, afterwards } = this.draft;
    try {
      const last = failing ? [await this.#read(failing)] : [];
      const recording = this.task.recordingOf({ steps: [...steps, ...last], afterwards, answerOnly }, !failing);
      await player.returnSession();
      return await (failing ? this.#confirmFailure(recording) : this.#prove(recording));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error.message;
      throw new Refusal(
        `Not accepted.\n${error.message}\n${TRY_AGAIN}${afterwards.length === 0 ? ' If only steps at the end are missing, act is enough.' : ''}`,
      );
    }
  }

  giveUp(reason: string): string {
    return this.#end({ kind: 'gave-up', reason }, 'Noted.');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.draft[Symbol.asyncDispose]();
  }

  async #closeDraft(): Promise<void> {
    const { player } = this.draft;
    await player.returnSession();
    await this.draft[Symbol.asyncDispose]();
  }

  async #read(sent: SentStep, isCleanUp = false): Promise<Step> {
    const { player, steps } = this.draft;
    return readStep(sent, this.#seen?.tree ?? (await readPageTree(player.view)), player, isCleanUp ? undefined : steps);
  }

  async #prove(recording: Recording): Promise<string> {
    const proof = await prove(this.context, recording);
    if (proof.kind === 'proved') return this.#end(proof, 'Accepted: the recording replays, and it can fail.');
    throw new Refusal(
      [...proof.reasons.map(({ message }) => message), ...(proof.hasUnnoticedWrites ? [REFUSED_WRITE] : [])].join('\n'),
    );
  }

  async #confirmFailure(recording: Recording): Promise<string> {
    const done = await replay(this.context, recording);
    const { step, error } = failedStep(done.steps) ?? {};
    if (!error) throw new Refusal('The step that you gave as failing works in a replay. Send it with act, and go on.');
    if (step !== recording.steps.at(-1) || error.kind === 'ambiguous')
      throw new Refusal(`${whyFailed(done, recording)}`);
    const result = { kind: 'failing', recording, error: error.message } as const;
    return this.#end(result, 'Confirmed: the replay fails at that step, and the flow is reported as failed.');
  }

  #end(result: RecordingResult, verdict: string): string {
    this.task.keep(result);
    this.result = result;
    return `${verdict} ${STOP}`;
  }

  /** Page errors not yet shown to claude. They will fail the flow, and claude may have caused them by a wrong URL. */
  #newErrors(): string[] {
    const { player } = this.draft;
    const { config } = this.context;
    const { failures } = runLogChecks({ config, settings: config.pageChecks, log: player.log }, (text) =>
      player.masked(text),
    );
    const fresh = failures.map(({ message }) => message).filter((message) => !this.#reportedErrors.has(message));
    for (const message of fresh) this.#reportedErrors.add(message);
    return fresh.slice(0, 3).map((message) => `Page error: ${cut(message, 200)}`);
  }

  /** Shows the page after an action. If the address is the same as before, shows only the lines that have changed. */
  async #lookAgain(): Promise<string> {
    const before = this.#seen;
    const whole = await this.look();
    if (!before || !this.#seen) return whole;
    const { address, lines, tree } = this.#seen;
    const shortened = [addressLine(address), ...drawPage(withoutKnownLayout(tree, before.tree))].join('\n');
    if (before.address !== address) return shortened;
    const changes = (one: string[], other: string[], mark: string): string[] =>
      one
        .filter((line) => !other.some((known) => known.trim() === line.trim()))
        .map((line) => line.trim().replace(/^-/, mark));
    const diff = [...changes(before.lines, lines, 'gone:'), ...changes(lines, before.lines, 'new:')];
    if (bytesOf(diff) > bytesOf(lines) / 2) return shortened;
    const remark = diff.length > 0 ? 'as before, except for these lines' : 'as before';
    return [`${addressLine(address)} (${remark})`, ...diff].join('\n');
  }
}
