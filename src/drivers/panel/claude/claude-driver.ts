import { realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { withheldFromClaude } from '../../../agent/environment.ts';
import { runAgent } from '../../../agent/run-agent.ts';
import { accountOf } from '../../../config/accounts.ts';
import { routeFinder } from '../../../config/named-routes.ts';
import type { Config } from '../../../config/resolve.ts';
import { routeUrl } from '../../../config/routes.ts';
import type { Route } from '../../../config/schema.ts';
import type { Restart } from '../../../recovery/app.ts';
import { statusOf } from '../../../recovery/health.ts';
import { restoreUsersChrome } from '../../../recovery/users-chrome.ts';
import type { Job } from '../../../results/job.ts';
import type { Outcome, SignIn } from '../../../results/outcome.ts';
import { stateFolder } from '../../../state/folder.ts';
import { readGuidance } from '../../../state/requests.ts';
import { SetupError } from '../../../system/errors.ts';
import { replaceFile } from '../../../system/files.ts';
import { sleep } from '../../../system/waiting.ts';
import type { Attempt, AttemptReport, Driver, DriverContext, DriverDefinition, RouteAttempt } from '../../driver.ts';
import { NO_OPTION } from '../judge-answer.ts';
import { KnownOptions } from '../known-options.ts';
import { PANEL_WAIT } from '../page-script.ts';
import { BrowserObserver } from './browser-observer.ts';
import { readClaim } from './claim.ts';
import { EvidenceTracker } from './evidence-tracker.ts';
import { auditInvocation } from './invocation.ts';
import { judgeAttempt } from './judge-attempt.ts';
import { switchUrls, systemPrompt, taskPrompt } from './prompts.ts';
import { fullScript, shortScript } from './task-script.ts';

/** How many entries of the audit panel's page dropdown to read per call. Claude in Chrome truncates longer lists. */
const LONGEST_LIST = 100;
const SET_PICKER = 'Set auth.pickerPath, and auth.signOutPath if the picker shows only when signed out.';
/** The outcome when the short script finds no audit extension, as on another site's sign-in page. */
const NEEDS_FULL_SCRIPT: Outcome = {
  kind: 'inconclusive',
  detail: 'The audit extension is not on this page, so the next attempt gives claude the full audit script.',
};

/** The driver that starts claude for each attempt. claude uses the user's own Chrome, which all roles share. */
export const claudeDriver: DriverDefinition = {
  async checkSetup({ claude }) {
    if (Bun.which(claude.command)) return [];
    const remedy = "Install Claude Code, set claude.command, or sweep with no model: driver: 'direct'.";
    throw new SetupError(`The command ${claude.command} was not found. ${remedy}`);
  },
  warnings(config) {
    const state = stateFolder(config.stateDir);
    const guidance = readGuidance(state) && `claude still gets the guidance in ${state.guidance}.`;
    return [guidance, withheldFromClaude(config)].flatMap((warning) => warning || []);
  },
  open: (context, routes) => new ClaudeDriver(context, routes),
};

class ClaudeDriver implements Driver {
  /** The label of the account that claude last picked in the app's account picker, as far as the runner knows. */
  #signedInAs?: string;
  /** True once the audit extension is known to have the page script built in, so claude needs only `shortScript`. */
  #hasScaffold = false;
  #hasScriptWorked = false;
  readonly #failedSwitches = new Set<string>();
  readonly #optionsOfRole = new Map<string, KnownOptions>();

  readonly #routeOfJob: (job: Job) => Route;

  constructor(
    private readonly context: DriverContext,
    routes: Config['routes'],
  ) {
    const { config, state, redact } = context;
    this.#routeOfJob = routeFinder(config, routes);
    replaceFile(state.systemPrompt, redact(systemPrompt(config)));
  }

  run(attempt: Attempt, signal: AbortSignal): Promise<AttemptReport> {
    const { job } = attempt;
    return this.#audit({ ...attempt, route: this.#routeOfJob(job), url: this.#urlOf(job) }, signal);
  }

  prepare(signal: AbortSignal): Promise<Restart> {
    return restoreUsersChrome(this.context.config, false, signal);
  }

  async restoreBrowser({ force }: { force: boolean }, signal: AbortSignal): Promise<string> {
    const { config } = this.context;
    this.#signedInAs = undefined;
    const { detail } = await restoreUsersChrome(config, force, signal);
    // Give Claude in Chrome time to reconnect. Only the next attempt can tell whether it has.
    await sleep(config.delayAfterCrash, signal);
    return detail;
  }

  hasChecksFor(job: Job): boolean | undefined {
    return this.#optionsOfRole.get(job.role)?.has(this.#routeOfJob(job).path);
  }

  quickStatus(job: Job, signal: AbortSignal): Promise<number> {
    return statusOf(this.context.config, this.#urlOf(job), signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {}

  // Only forgets the current account. claude picks the account again in the next attempt, which saves an extra run.
  async signIn({ role }: Job): Promise<SignIn> {
    this.#signedInAs = undefined;
    if (role) return { kind: 'signed-in' };
    return {
      kind: 'unable',
      detail:
        "Sign in to the app in Chrome, or name the account's card (its label in the app's account picker) in auth.accountMap.",
    };
  }

  async #audit(attempt: RouteAttempt, signal: AbortSignal): Promise<AttemptReport> {
    const { config } = this.context;
    const { role, section } = attempt.job;
    const options = this.#optionsOfRole.getOrInsertComputed(role, () => new KnownOptions(config.appUrl, LONGEST_LIST));
    if (options.has(attempt.route.path) === false) {
      return { outcome: { kind: 'skipped', reason: 'no-checks', detail: NO_OPTION } };
    }

    const { card } = accountOf(config, section);
    const isOtherAccount = card !== undefined && card !== this.#signedInAs;
    const canSwitch = switchUrls(config).length > 0;
    // With several accounts, the runner must see claude switch. With only one, any signed-in user is taken to be it.
    const mustSeeSwitch = isOtherAccount && new Set(Object.values(config.auth.accountMap)).size > 1;
    if (mustSeeSwitch && !canSwitch)
      return {
        outcome: {
          kind: 'locked-out',
          detail: `No account picker is known, so claude cannot switch accounts. ${SET_PICKER}`,
        },
      };

    if (isOtherAccount) this.#signedInAs = undefined;
    const settings = { settle: config.settle, panelWait: PANEL_WAIT, list: options.wanted };
    const script = (this.#hasScaffold ? shortScript : fullScript)(config, attempt, settings);
    const { evidence, ...report } = await this.#spawn(
      attempt,
      { script, card, mustSwitch: isOtherAccount && canSwitch },
      signal,
    );
    const hadScaffold = this.#hasScaffold;
    this.#hasScaffold = evidence.answer?.hasScaffold ?? hadScaffold;

    const { outcome } = report;
    const isStopped = outcome.kind === 'incident' || outcome.kind === 'fatal';
    if (hadScaffold && !this.#hasScaffold && !isStopped) return { ...report, outcome: NEEDS_FULL_SCRIPT };

    const reachedPage = evidence.answer !== undefined && evidence.answer.state !== 'signed-out';
    const dependsOnAccount = reachedPage || outcome.kind === 'checked' || outcome.kind === 'signed-out';
    if (mustSeeSwitch && evidence.switch !== 'clicked' && dependsOnAccount && !isStopped)
      return { ...report, outcome: this.#notSwitched(card) };

    this.#failedSwitches.delete(role);
    if (card && reachedPage) this.#signedInAs = card;
    options.add(evidence.answer?.options);
    return report;
  }

  #notSwitched(card: string): Outcome {
    if (this.#failedSwitches.has(card)) {
      return {
        kind: 'locked-out',
        detail: `claude found no card ${JSON.stringify(card)} to click in the account picker, twice. ${SET_PICKER}`,
      };
    }
    this.#failedSwitches.add(card);
    return { kind: 'signed-out', landedOn: 'the account picker' };
  }

  async #spawn(
    attempt: RouteAttempt,
    task: { script: string; card?: string; mustSwitch: boolean },
    signal: AbortSignal,
  ): Promise<AttemptReport & { evidence: EvidenceTracker }> {
    const { config, state, redact, artifacts } = this.context;
    // Use the real path: claude resolves symlinks before it checks a path against its permission rules.
    const resultFile = join(realpathSync(state.dir), basename(state.lastResult));
    // Delete the last result: claude's Write tool refuses an existing file, and a stale result could be read as new.
    rmSync(resultFile, { force: true });

    const evidence = new EvidenceTracker(attempt, task.script, switchUrls(config));
    const browser = new BrowserObserver(evidence, config.claude.browserServer, attempt.onStep, this.#hasScriptWorked);
    const prompt = taskPrompt(config, { ...task, attempt, resultFile, guidance: redact(readGuidance(state)) });
    const run = await runAgent(
      { ...auditInvocation(config, state), prompt },
      { ...this.context, observer: browser, signal, costLeft: attempt.costLeft },
    );

    this.#hasScriptWorked ||= evidence.answer !== undefined;
    const { usage, planUsed, lines } = run.transcript;
    const report = judgeAttempt({ run, browser, claim: readClaim(resultFile, attempt.token), attempt }, config, redact);
    return {
      ...report,
      usage,
      planUsed,
      attachments: artifacts.attach(attempt.token, 'transcript', 'jsonl', lines),
      evidence,
    };
  }

  #urlOf(job: Job): string {
    return routeUrl(this.context.config.appUrl, this.#routeOfJob(job).path);
  }
}
