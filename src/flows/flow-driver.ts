import type { AgentRun } from '../agent/run-agent.ts';
import { canSignIn } from '../browser/auth/session-store.ts';
import { Browsers, type Visitor } from '../browser/browsers.ts';
import { isLocalChrome } from '../browser/engines/browser-names.ts';
import { outcomeOfError } from '../browser/page/supervise.ts';
import { addSecrets } from '../config/secrets.ts';
import type { Attempt, AttemptReport, Driver, DriverContext } from '../drivers/driver.ts';
import type { Job } from '../results/job.ts';
import { isPass, type SignIn } from '../results/outcome.ts';
import { FlowStore } from '../state/flow-store.ts';
import { SetupError } from '../system/errors.ts';
import { MASK, type Redact, Redactor, wrapRedact } from '../system/redactor.ts';
import type { FlowReport } from './attempt/attempt.ts';
import { attemptFlow } from './attempt/attempt-flow.ts';
import { Interruption } from './context.ts';
import type { Flow } from './files/flow.ts';
import { loadFlows } from './files/load.ts';
import { secretsOf } from './files/placeholders.ts';
import { Inbox } from './mail/inbox.ts';
import { type FlowPolicy, whyNoClaude } from './policy.ts';
import { startUrlOf } from './replay/replay.ts';
import { chromeOf, whyNoChrome } from './setup.ts';

/** For a caller that brings its own flows, and its own way to attempt them. */
interface FlowOverrides {
  flows?: Flow[];
  attempt?: typeof attemptFlow;
}

/** The driver for flow jobs. It launches its own browsers, separate from those that check routes. */
export class FlowDriver implements Driver {
  readonly #flows: Map<string, Flow>;
  readonly #browsers: Browsers;
  readonly #inbox?: Inbox;
  /** Ids of the jobs that already triggered a new sign-in. If one meets a sign-in page again, the flow fails. */
  readonly #renewed = new Set<string>();
  /** For each flow that claude has finished working on in this run: the job that asked, and whether claude failed. */
  readonly #asked = new Map<string, { job: string; hasFailed: boolean }>();
  #noClaude: string | undefined;

  constructor(
    private readonly context: DriverContext,
    private readonly policy: FlowPolicy,
    private readonly overrides: FlowOverrides = {},
  ) {
    const { config, sessions } = context;
    const flows = overrides.flows ?? loadFlows(config, policy);
    this.#browsers = new Browsers(context);
    this.#inbox = config.inbox && Inbox.on(config.inbox.port);
    this.#flows = new Map(flows.map((flow) => [flow.name, flow]));
    this.#noClaude = policy.mode === 'check' ? '--check records nothing' : whyNoClaude(config, policy);
    addSecrets(sessions.redactor, secretsOf(flows), config);
  }

  async signIn(job: Job, { discardSession }: { discardSession: boolean }, signal: AbortSignal): Promise<SignIn> {
    const { recording, start } = this.#flowOf(job);
    const visitor = this.#visitorOf(job);
    // The flow's first page may be public, and so cannot show whether the session is valid. So always sign in again.
    const isRenewed = canSignIn(visitor.role.account);
    const url = startUrlOf(recording?.steps ?? [{ goto: start }], this.context);
    const result = await this.#browsers.signIn(visitor, url, signal, { discardSession: discardSession || isRenewed });
    if (result.kind === 'signed-in') this.#renewed.add(job.id);
    return result;
  }

  async restoreBrowser({ browser }: { browser?: string }, signal: AbortSignal): Promise<string> {
    if (!isLocalChrome(browser)) await this.#browsers.restart(chromeOf(this.context.config), signal);
    return this.#browsers.restart(browser, signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.#browsers[Symbol.asyncDispose](), this.#inbox?.[Symbol.asyncDispose]()]);
  }

  async run(attempt: Attempt, signal: AbortSignal): Promise<AttemptReport> {
    const { job, token } = attempt;
    const { config, state, artifacts } = this.context;
    const { mode, criteriaOf, storeDir = state.flows } = this.policy;
    const flow = this.#flowOf(job);
    const asked = this.#asked.get(flow.name);
    // Do not ask claude again for another browser or device. A retry of the same job may ask: it may follow an outage.
    const hasFailedElsewhere = asked?.hasFailed && asked.job !== job.id;
    const isInChrome = isLocalChrome(job.browser);
    const noChrome = isInChrome ? undefined : await whyNoChrome(config);
    const noClaude = this.#noClaude ?? noChrome;
    await this.#inbox?.open();
    let run: AgentRun | undefined;
    const { outcome, attachments = [] } = await (this.overrides.attempt ?? attemptFlow)({
      ...this.context,
      ...attempt,
      flow,
      ...this.#visitorOf(job),
      browsers: this.#browsers,
      inbox: this.#inbox,
      signal,
      redact: redactorOf(flow, this.context.redact),
      store: new FlowStore({ ...state, flows: storeDir }, flow.name),
      hasFreshSession: this.#renewed.has(job.id),
      // A flow that was just recorded in one browser or on one device is only replayed on the others.
      policy: mode === 'record' && asked?.hasFailed === false ? { ...this.policy, mode: 'sweep' } : this.policy,
      chrome: isInChrome ? job.browser : chromeOf(config),
      noChrome,
      noClaude:
        noClaude ??
        (hasFailedElsewhere
          ? 'claude has just failed at this flow in another browser or on another device'
          : undefined),
      onRun: (ended) => {
        run = ended;
      },
    }).catch((error: unknown): FlowReport => {
      if (error instanceof Interruption) return { outcome: error.outcome };
      // Return instead of throwing, so that the scheduler still records the cost of the interrupted attempt.
      if (signal.aborted)
        return { outcome: { kind: 'inconclusive', detail: 'The attempt at this flow was interrupted.' } };
      if (error instanceof SetupError) throw error;
      return { outcome: outcomeOfError(error, job) };
    });
    if (!run) return { outcome, attachments };

    // Remember claude's result, so that the same failure is not paid for in each browser and on each device.
    if (outcome.kind === 'checked' || outcome.kind === 'skipped') {
      const hasFailed = outcome.kind === 'skipped' || (!isPass(outcome) && mode === 'sweep');
      this.#asked.set(flow.name, { job: job.id, hasFailed });
    }
    const fault = run.obstacle?.kind === 'fatal' ? run.obstacle : undefined;
    if (fault && !run.isOverBudget) this.#noClaude = fault.detail.replace(/\.$/, '');
    // A sweep goes on without claude, but `record` and a fix cannot. A flow that the budget cut short stays pending.
    const mustHalt = run.isOverBudget || mode === 'record' || criteriaOf === 'fix';
    const { usage, planUsed, lines } = run.transcript;
    return {
      outcome: fault && mustHalt ? fault : outcome,
      usage,
      planUsed,
      attachments: [...attachments, ...artifacts.attach(token, 'transcript', 'jsonl', lines)],
    };
  }

  #visitorOf({ section, browser, device }: Job): Visitor {
    return { role: this.context.sessions.roleOf(section), target: { browser, device } };
  }

  #flowOf({ subject: { name } }: Job): Flow {
    const flow = this.#flows.get(name);
    if (flow) return flow;
    throw new SetupError(`The files of the flow ${name} were removed during the sweep. Start the sweep again.`);
  }
}

/** Also masks the flow's very short secrets, such as a PIN. They are too common as text to be masked in the whole sweep. */
function redactorOf(flow: Flow, redact: Redact): Redact {
  const own = new Redactor();
  for (const secret of secretsOf([flow.text, flow.recording])) if (secret.trim().length < 4) own.addWhole(secret);
  return wrapRedact(redact, (inner) => (text) => inner(text).split(MASK).map(own.redact).join(MASK));
}
