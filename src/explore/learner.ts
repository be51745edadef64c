// Learns a form or an action, proves what it has learned, and writes the flows.
import { accountOf } from '../config/accounts.ts';
import { type FlowContext, Interruption } from '../flows/context.ts';
import { mapTexts } from '../flows/files/placeholders.ts';
import type { ExploredForm } from '../results/reach.ts';
import { SetupError } from '../system/errors.ts';
import { whyKeptOff, wordsIn } from './forms/safety.ts';
import { MARKS } from './forms/values.ts';
import { learnAction } from './learning/learn-action.ts';
import { learnChange } from './learning/learn-edit.ts';
import { learnRecord } from './learning/learn-record.ts';
import type { Learned } from './learning/subject.ts';
import { wordOfControl } from './naming.ts';
import type { Exploration } from './progress.ts';
import type { ActionTask, FormTask, Task } from './tasks.ts';
import type { ExploredFlows } from './writing/explored-flows.ts';
import { draftOf } from './writing/lesson.ts';
import { proveLesson, textOf } from './writing/prove-lesson.ts';

interface Hooks {
  log(text: string): void;
  store(): void;
  onForm?(form: ExploredForm): void;
}

export class Learner {
  constructor(
    private readonly exploration: Exploration,
    private readonly flows: ExploredFlows,
    private readonly hooks: Hooks,
  ) {}

  async action(task: ActionTask, context: FlowContext): Promise<Task[]> {
    const guarding = this.flows.guarding(task.name).filter((flow) => flow.startsWith('press-'));
    if (guarding.length > 0) this.#note(task, task.name, { outcome: 'through', flows: guarding });
    else {
      const learned = await learnAction(context, task, task.pressable).catch(asStuck);
      await this.#write(task, task.name, this.#checkedForReset(task, learned), context);
    }
    return [];
  }

  /** Returns the tasks that follow from the form. */
  async form(given: FormTask, context: FlowContext): Promise<Task[]> {
    const { forms, makers } = this.exploration;
    const earlier = forms.find(({ name }) => name === keyOf(given, given.name));
    // A form that has failed may work for another role or at another address, and is then learned in full.
    const hasFailed = earlier?.outcome === 'stuck' || (earlier?.outcome === 'through' && earlier.detail !== undefined);
    const isRepeat = given.variant !== undefined && !hasFailed;
    if (isRepeat && (given.isRetry || given.isEdit || !earlier?.flows.length)) return [];
    const name = given.variant && earlier?.flows.length ? `${given.name}-${given.variant}` : given.name;
    const maker = makers.find(({ noun, section }) => section === given.section && given.lacks?.includes(noun));
    if (given.lacks && !maker) return [];
    const task = maker ? { ...given, setUp: [...(given.setUp ?? []), ...maker.steps] } : given;

    const keptOff = whyKeptOff(task.form, task.route, task.isEdit);
    const guarding = this.flows.guarding(name).filter((flow) => flow.startsWith('change-') === task.isEdit);
    if (keptOff || (guarding.length > 0 && !task.isBegun)) {
      this.#note(task, name, { outcome: keptOff ? 'kept-off' : 'through', detail: keptOff, flows: guarding });
      return [];
    }
    const subject = { ...task, context, isRepeat };
    const learning = task.isEdit ? learnChange(subject) : learnRecord(subject);
    const learned = this.#checkedForReset(task, await learning.catch(asStuck));
    if (isRepeat && learned.lessons.length === 0) return [];
    await this.#write(task, name, learned, context, () => {
      given.isBegun = true;
    });
    return isRepeat ? [] : this.#tasksAfter({ ...task, isBegun: undefined }, learned);
  }

  /** No flow may repeat a change that outlasts the reset. If no reset has worked yet, nothing more is changed at all. */
  #checkedForReset({ route }: Task, learned: Learned): Learned {
    const { exploration } = this;
    exploration.doesReset ||= learned.isUndone === true;
    if (learned.isUndone !== false) return learned;
    if (exploration.doesReset)
      return {
        outcome: 'kept-off',
        detail: 'resetData did not undo one try of it. Put that back by hand',
        lessons: [],
      };
    throw new SetupError(
      `resetData does not reset: what was changed at ${route} is still there after it. Put that back, and mend the command.`,
    );
  }

  #tasksAfter(task: FormTask, { record, lacking, otherButtons = [] }: Learned): Task[] {
    const { section, noun, setUp = [] } = task;
    if (lacking && !task.lacks) return [{ ...task, lacks: wordsIn(`${lacking.key} ${lacking.label}`) }];
    if (!record) return [];
    const { add, page } = mapTexts(record, (text) => text.replaceAll(MARKS.own, MARKS.needed));
    // One mark is kept for needed records, so one that needs another cannot be needed itself.
    const isNeedable = setUp.length === 0;
    if (isNeedable) this.exploration.makers.push({ noun, section, steps: add });
    return [
      ...otherButtons.map((button): Task => ({ ...task, button, variant: wordOfControl(button, 'other') })),
      ...(page && isNeedable && this.exploration.goesFurther
        ? [{ kind: 'look' as const, section, setUp: add, ...page }]
        : []),
    ];
  }

  async #write(
    task: FormTask | ActionTask,
    name: string,
    { outcome, detail, lessons, record }: Learned,
    context: FlowContext,
    onBegun?: () => void,
  ): Promise<void> {
    const { log, store } = this.hooks;
    const { unswept } = this.exploration;
    log(
      `Learned ${name} at ${task.route}: ${outcome}, with ${lessons.map(({ verb }) => verb).join(', ') || 'no flow'} to prove.`,
    );
    if (outcome === 'only-shows') return;
    const as = accountOf(context.config, task.section).role ? task.section : undefined;
    const written: string[] = [];
    for (const lesson of lessons.filter(({ verb }) => this.flows.mayWrite(`${verb}-${name}`))) {
      const flow = `${lesson.verb}-${name}`;
      // Learning a record ends with a reset, and each one may cost a sign-in.
      const isAtSeed = record !== undefined && lesson === lessons[0];
      const proving = proveLesson(lesson.after(task.setUp), as, context, isAtSeed);
      const proved = await proving.catch((error: unknown) => `${asStuck(error).detail}`);
      if (typeof proved === 'string') {
        log(`${flow} was not proved. ${proved}`);
        continue;
      }
      // The proof has just replayed it. So the last sweep only needs those with a finding, and one for the report.
      if (proved.showsFault || written.length === 0) unswept.push(flow);
      onBegun?.();
      store();
      this.flows.write(flow, proved);
      written.push(flow);
    }
    const draft = task.kind === 'form' && outcome === 'stuck' && lessons.length === 0 ? `finish-${name}` : undefined;
    if (task.kind === 'form' && draft && this.flows.mayWrite(draft))
      this.flows.write(draft, { text: textOf(draftOf(task.noun, task.way, detail), as, true) });
    if (outcome === 'through') this.flows.removeOwnDraft(`finish-${name}`);

    const namesOf = (isFinding: boolean): string[] =>
      lessons
        .filter(({ finding }) => Boolean(finding) === isFinding)
        .map(({ verb }) => `${verb}-${name}`)
        .filter((flow) => written.includes(flow) || !this.flows.mayWrite(flow));
    const [flows, findings] = [namesOf(false), namesOf(true)];
    unswept.push(...findings.filter((flow) => !unswept.includes(flow)));
    const isUnproved = lessons.length > 0 && flows.length + findings.length === 0;
    // A control whose flow cannot be proved has most likely changed nothing that lasts.
    if (isUnproved && task.kind === 'action') return;
    this.#note(task, name, {
      outcome,
      detail: detail ?? (isUnproved ? 'none of its flows passed the proof' : undefined),
      flows,
      findings,
      draft,
    });
  }

  #note(task: FormTask | ActionTask, name: string, facts: Omit<ExploredForm, 'name' | 'route' | 'section'>): void {
    const { forms } = this.exploration;
    const form = { name: keyOf(task, name), route: task.route, section: task.section, ...facts };
    const index = forms.findIndex((other) => other.name === form.name);
    forms.splice(index < 0 ? forms.length : index, 1, form);
    if (index < 0 || form.outcome !== 'stuck') this.hooks.onForm?.(form);
  }
}

function keyOf(task: FormTask | ActionTask, name: string): string {
  return `${task.kind === 'action' ? 'press' : task.isEdit ? 'change' : 'add'}-${name}`;
}

/** A form that signs the role out must not look like an expired session, or the role would be given up. */
function asStuck(error: unknown): Learned {
  if (!(error instanceof Interruption) || error.outcome.kind !== 'signed-out') throw error;
  return { outcome: 'stuck', detail: 'a sign-out that it causes', lessons: [] };
}
