import type { AgentRun } from '../agent/run-agent.ts';
import { canSignIn, checkAccounts } from '../browser/auth/session-store.ts';
import { Browsers, type Visitor } from '../browser/browsers.ts';
import { isLocalChrome } from '../browser/engines/browser-names.ts';
import { checkBrowsers } from '../browser/engines/check-browsers.ts';
import { executableFor } from '../browser/engines/find-browser.ts';
import { outcomeOfError } from '../browser/page/supervise.ts';
import type { Config } from '../config/resolve.ts';
import { addSecrets } from '../config/secrets.ts';
import { requireTestData } from '../config/test-data.ts';
import type { Attempt, AttemptReport, Driver, DriverContext, Executor, SessionKey } from '../drivers/driver.ts';
import type { Job } from '../results/job.ts';
import { isPass } from '../results/outcome.ts';
import { FlowStore } from '../state/flow-store.ts';
import { SetupError } from '../system/errors.ts';
import { MASK, type Redact, Redactor, wrapRedact } from '../system/redactor.ts';
import { attemptFlow } from './attempt/attempt-flow.ts';
import type { FlowReport } from './attempt/flow-attempt.ts';
import { Interruption } from './context.ts';
import type { Flow } from './files/flow.ts';
import { loadFlows } from './files/load.ts';
import { secretNamesIn, secretsOf } from './files/placeholders.ts';
import { type FlowPolicy, whyNoClaude } from './policy.ts';
import { startUrlOf } from './replay/replay.ts';

/** Rejects with a `SetupError` for what would stop these jobs. Gives a warning for what will be left out. */
export async function checkFlowSetup(config: Config, policy: FlowPolicy, jobs: Job[]): Promise<string[]> {
  requireTestData(config, 'A flow', "To sweep only the routes, add --grep '^/'.");
  for (const flow of loadFlows(config, policy).filter(({ name }) =>
    jobs.some(({ subject }) => subject.name === name),
  )) {
    const unset = secretNamesIn([flow.text, flow.recording]).find((name) => !process.env[name]);
    if (unset)
      throw new SetupError(
        `The flow ${flow.name} uses {env.${unset}}, and ${unset} is not set. Set it, or put it in .env.`,
      );
  }
  const browsers = jobs.map(({ browser }) => browser);
  const warnings = await checkBrowsers(config, browsers);
  checkAccounts(config);
  const lack = !browsers.every(isLocalChrome) && !whyNoClaude(config, policy) && (await whyNoProof(config));
  return lack ? [...warnings, `Flows are only replayed, since ${lack}.`] : warnings;
}

/** Recording and the proof intercept the requests of a whole Chrome. So for a job in another browser, they use this one. */
export function chromeOf({ browsers }: Config): string | undefined {
  return browsers.find(isLocalChrome);
}

async function whyNoProof(config: Config): Promise<string | undefined> {
  if (chromeOf(config) || (await executableFor({ chrome: config.chrome }).catch(() => undefined))) return undefined;
  return 'recording, repair and the proof need a Chrome on this machine, and none was found';
}

/** Replays flows in browsers of its own. */
export class FlowDriver implements Driver {
  readonly #flows: Map<string, Flow>;
  readonly #browsers: Browsers;
  /** The jobs for which their role has signed in again. */
  readonly #renewed = new Set<string>();
  /** By flow: the job for which claude has worked on it to an end in this run, and whether it failed. */
  readonly #asked = new Map<string, { job: string; hasFailed: boolean }>();
  #noClaude: string | undefined;

  constructor(
    private readonly context: DriverContext,
    private readonly policy: FlowPolicy,
  ) {
    const { config, sessions } = context;
    const flows = loadFlows(config, policy);
    this.#browsers = new Browsers(context);
    this.#flows = new Map(flows.map((flow) => [flow.name, flow]));
    this.#noClaude = policy.mode === 'check' ? '--check records nothing' : whyNoClaude(config, policy);
    addSecrets(sessions.redactor, secretsOf(flows), config);
  }

  open({ section, browser, device }: SessionKey): Executor {
    const visitor = { role: this.context.sessions.roleOf(section), target: { browser, device } };
    return {
      run: (attempt, signal) => this.#run(attempt, visitor, signal),
      signIn: async (job, { discardSession }, signal) => {
        const { recording, start } = this.#flowOf(job);
        // The flow's first page may be public, and then cannot show that the session has ended.
        const isRenewed = canSignIn(visitor.role.account);
        const url = startUrlOf(recording?.steps ?? [{ goto: start }], this.context);
        const result = await this.#browsers.signIn(visitor, url, signal, {
          discardSession: discardSession || isRenewed,
        });
        if (result.kind === 'signed-in') this.#renewed.add(job.id);
        return result;
      },
      [Symbol.asyncDispose]: async () => {},
    };
  }

  async restoreBrowser({ browser }: { browser?: string }, signal: AbortSignal): Promise<string> {
    if (!isLocalChrome(browser)) await this.#browsers.restart(chromeOf(this.context.config), signal);
    return this.#browsers.restart(browser, signal);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#browsers[Symbol.asyncDispose]();
  }

  async #run(attempt: Attempt, visitor: Visitor, signal: AbortSignal): Promise<AttemptReport> {
    const { job, token } = attempt;
    const { config, state, artifacts } = this.context;
    const { mode, criteriaOf, storeDir = state.flows } = this.policy;
    const flow = this.#flowOf(job);
    const asked = this.#asked.get(flow.name);
    // The same job comes again after an outage, which may be why claude failed.
    const hasFailedElsewhere = asked?.hasFailed && asked.job !== job.id;
    const isInChrome = isLocalChrome(job.browser);
    const noChrome = isInChrome ? undefined : await whyNoProof(config);
    const noClaude = this.#noClaude ?? noChrome;
    let run: AgentRun | undefined;
    const { outcome, attachments = [] } = await attemptFlow({
      ...this.context,
      ...attempt,
      flow,
      ...visitor,
      browsers: this.#browsers,
      signal,
      redact: redactorOf(flow, this.context.redact),
      store: new FlowStore({ ...state, flows: storeDir }, flow.name),
      hasFreshSession: this.#renewed.has(job.id),
      // A flow that has just been recorded for one target is only replayed on the others.
      policy: mode === 'record' && asked?.hasFailed === false ? { ...this.policy, mode: 'sweep' } : this.policy,
      chrome: isInChrome ? job.browser : chromeOf(config),
      noChrome,
      noClaude: noClaude ?? (hasFailedElsewhere ? 'claude has just failed at it on another target' : undefined),
      onRun: (ended) => {
        run = ended;
      },
    }).catch((error: unknown): FlowReport => {
      if (error instanceof Interruption) return { outcome: error.outcome };
      // The worker records what an interrupted attempt has cost.
      if (signal.aborted) return { outcome: { kind: 'inconclusive', detail: 'It was interrupted.' } };
      if (error instanceof SetupError) throw error;
      return { outcome: outcomeOfError(error, job) };
    });
    if (!run) return { outcome, attachments };

    // claude is not paid to fail in the same way on each of the flow's targets, and a logged-out one is not asked again.
    if (outcome.kind === 'checked' || outcome.kind === 'skipped') {
      const hasFailed = outcome.kind === 'skipped' || (!isPass(outcome) && mode === 'sweep');
      this.#asked.set(flow.name, { job: job.id, hasFailed });
    }
    const fault = run.obstacle?.kind === 'fatal' ? run.obstacle : undefined;
    if (fault && !run.isOverBudget) this.#noClaude = fault.detail.replace(/\.$/, '');
    // A sweep goes on without claude, but `record` and a fix cannot. What the budget has cut short stays pending.
    const mustHalt = run.isOverBudget || mode === 'record' || criteriaOf === 'fix';
    const { usage, planUsed, lines } = run.transcript;
    return {
      outcome: fault && mustHalt ? fault : outcome,
      usage,
      planUsed,
      attachments: [...attachments, ...artifacts.attach(token, 'transcript', 'jsonl', lines)],
    };
  }

  #flowOf({ subject: { name: route } }: Job): Flow {
    const flow = this.#flows.get(route);
    if (flow) return flow;
    throw new SetupError(`The files of the flow ${route} went away during the sweep. Start it again.`);
  }
}

/** A very short secret is too common a text to be masked all over the sweep. On the pages of its own flow it is. */
function redactorOf(flow: Flow, redact: Redact): Redact {
  const own = new Redactor();
  for (const secret of secretsOf([flow.text, flow.recording])) if (secret.trim().length < 4) own.addWhole(secret);
  return wrapRedact(redact, (inner) => (text) => inner(text).split(MASK).map(own.redact).join(MASK));
}
