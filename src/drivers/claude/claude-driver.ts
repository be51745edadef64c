import { realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { accountOf } from '../../config/accounts.ts';
import type { Config } from '../../config/resolve.ts';
import { redactorFor } from '../../config/secrets.ts';
import { SetupError } from '../../config/setup-error.ts';
import type { Attempt, Driver, Observation, Outcome, Seat, Session, SignIn } from '../../results/driver.ts';
import type { Job } from '../../results/events.ts';
import type { ArtifactStore } from '../../state/artifacts.ts';
import { readGuidance } from '../../state/control.ts';
import { replaceFile } from '../../state/folder.ts';
import { KnownOptions } from '../page-script/known-options.ts';
import { switchUrls, systemPrompt, taskPrompt } from './prompts.ts';
import { type Spawner, spawnClaude } from './spawn-claude.ts';
import { fullScript, shortScript } from './task-script.ts';
import { Transcript } from './transcript.ts';
import { readClaim, weigh } from './weigh.ts';
import { Witness } from './witness.ts';

const PANEL_WAIT = 5000;
/** Claude in Chrome cuts longer ones. */
const LONGEST_LIST = 100;
const SET_PICKER = 'Set auth.pickerPath, and auth.signOutPath if the picker shows only when signed out.';
/** As on another site's sign-in page, or an error page of Chrome's. */
const NEEDS_FULL_SCRIPT: Outcome = { kind: 'inconclusive', detail: 'The short script found no scaffold on the page.' };

/** Spawns claude once for each attempt. It works in the user's one Chrome, which all roles share. */
export class ClaudeDriver implements Driver {
  /** The card that was clicked last, as far as the runner has seen. */
  #signedInAs?: string;
  /** An answer has shown that the scaffold holds the page script, so a short call will do. */
  #hasScaffold = false;
  readonly #failedSwitches = new Set<string>();
  readonly #optionsOfRole = new Map<string, KnownOptions>();

  constructor(
    private readonly spawner: Spawner,
    private readonly artifacts: ArtifactStore,
  ) {
    const { config, state } = spawner;
    replaceFile(state.systemPrompt, redactorFor(config)(systemPrompt(config)));
  }

  open(seat: Seat): Session {
    return {
      audit: (attempt, signal) => this.#audit(seat, attempt, signal),
      signIn: async () => this.#signIn(seat),
      [Symbol.asyncDispose]: async () => {},
    };
  }

  hasChecksFor({ role, route }: Job): boolean | undefined {
    return this.#optionsOfRole.get(role)?.has(route);
  }

  async reset(): Promise<void> {
    this.#signedInAs = undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {}

  // The click itself is part of the next attempt, which saves a spawn.
  #signIn({ role }: Seat): SignIn {
    this.#signedInAs = undefined;
    if (role) return { kind: 'signed-in' };
    return { kind: 'unable', detail: 'Sign in to the app in Chrome, or name a card in auth.accountMap.' };
  }

  async #audit(seat: Seat, attempt: Attempt, signal: AbortSignal): Promise<Observation> {
    const { config } = this.spawner;
    const options = this.#optionsOfRole.getOrInsertComputed(
      seat.role,
      () => new KnownOptions(config.appUrl, LONGEST_LIST),
    );
    if (options.has(attempt.route.path) === false) {
      return { outcome: { kind: 'unaudited', reason: 'no-checks', detail: 'The panel has no option for this route.' } };
    }

    const { card } = accountOf(config, seat.section);
    const isOther = card !== undefined && card !== this.#signedInAs;
    const canSwitch = switchUrls(config).length > 0;
    // With one account, whoever is signed in is taken to be that one.
    const mustProve = isOther && new Set(Object.values(config.auth.accountMap)).size > 1;
    if (mustProve && !canSwitch)
      return { outcome: { kind: 'locked-out', detail: `No account picker is known. ${SET_PICKER}` } };

    if (isOther) this.#signedInAs = undefined;
    const settings = { settle: config.settle, panelWait: PANEL_WAIT, list: options.wanted };
    const script = (this.#hasScaffold ? shortScript : fullScript)(config, attempt, settings);
    const { witness, ...observation } = await this.#spawn(
      attempt,
      { script, card, mustSwitch: isOther && canSwitch },
      signal,
    );
    const hadScaffold = this.#hasScaffold;
    this.#hasScaffold = witness.answer?.hasScaffold ?? hadScaffold;

    const { outcome } = observation;
    const isStopped = outcome.kind === 'incident' || outcome.kind === 'fatal';
    if (hadScaffold && !this.#hasScaffold && !isStopped) return { ...observation, outcome: NEEDS_FULL_SCRIPT };

    const gotThere = witness.answer !== undefined && witness.answer.state !== 'signed-out';
    const isOfRole = gotThere || outcome.kind === 'audited' || outcome.kind === 'signed-out';
    if (mustProve && witness.switch !== 'clicked' && isOfRole && !isStopped)
      return { ...observation, outcome: this.#notSwitched(card) };

    this.#failedSwitches.delete(seat.role);
    if (card && gotThere) this.#signedInAs = card;
    options.add(witness.answer?.options);
    return observation;
  }

  #notSwitched(card: string): Outcome {
    if (this.#failedSwitches.has(card)) {
      return {
        kind: 'locked-out',
        detail: `claude found no card ${JSON.stringify(card)} to click, twice. ${SET_PICKER}`,
      };
    }
    this.#failedSwitches.add(card);
    return { kind: 'signed-out', landedOn: 'the account picker' };
  }

  async #spawn(
    attempt: Attempt,
    task: { script: string; card?: string; mustSwitch: boolean },
    signal: AbortSignal,
  ): Promise<Observation & { witness: Witness }> {
    const { config, state } = this.spawner;
    const redact = redactorFor(config);
    // claude resolves links in its working folder before it holds a path against its rules.
    const resultFile = join(realpathSync(state.dir), basename(state.lastResult));
    // Write refuses a file that exists, and an old result must not be taken for this one.
    rmSync(resultFile, { force: true });

    const witness = new Witness(attempt, task.script, switchUrls(config));
    const transcript = new Transcript(witness, config.claude.browserServer, attempt.onStep);
    const prompt = taskPrompt(config, { ...task, attempt, resultFile, guidance: redact(readGuidance(state)) });
    const exit = await spawnClaude(this.spawner, prompt, transcript, signal);

    const steps = transcript.steps.map(({ kind, text }) => `${JSON.stringify({ kind, text: redact(text) })}\n`);
    return {
      ...weigh(transcript, exit, readClaim(resultFile, attempt.token), attempt, config),
      usage: transcript.usage,
      planUsed: transcript.limit?.status === 'rejected' ? undefined : transcript.limit?.utilization,
      artifacts:
        steps.length > 0
          ? { transcript: this.artifacts.append(attempt.token, 'transcript', steps.join('')) }
          : undefined,
      witness,
    };
  }
}

export function checkClaude({ claude }: Config): void {
  if (Bun.which(claude.command)) return;
  const remedy = "Install Claude Code, set claude.command, or sweep with no model: driver: 'direct'.";
  throw new SetupError(`The command ${claude.command} was not found. ${remedy}`);
}
