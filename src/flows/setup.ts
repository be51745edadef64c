// Checks what flows need before a sweep starts: test data, secrets, the inbox's port, browsers and accounts.
import { checkAccounts } from '../browser/auth/session-store.ts';
import { isLocalChrome } from '../browser/engines/browser-names.ts';
import { checkBrowsers } from '../browser/engines/check-browsers.ts';
import { executableFor } from '../browser/engines/find-browser.ts';
import { exploredDir, flowFilesIn, readFlowText } from '../config/flow-files.ts';
import type { Config } from '../config/resolve.ts';
import { requireTestData } from '../config/test-data.ts';
import type { Job } from '../results/job.ts';
import { SetupError } from '../system/errors.ts';
import { shortList } from '../system/text.ts';
import { needsReset } from './files/flow.ts';
import { loadFlows } from './files/load.ts';
import { secretNamesIn } from './files/placeholders.ts';
import { Inbox } from './mail/inbox.ts';
import { type FlowPolicy, whyNoClaude } from './policy.ts';

/** Rejects with a `SetupError` if these jobs cannot run. Returns warnings about features that will not be available. */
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
  await using inbox = config.inbox && Inbox.on(config.inbox.port);
  await inbox?.open();
  const browsers = jobs.map(({ browser }) => browser);
  const warnings = await checkBrowsers(config, browsers);
  checkAccounts(config);
  const lack = !browsers.every(isLocalChrome) && !whyNoClaude(config, policy) && (await whyNoChrome(config));
  return lack ? [...warnings, `Flows are only replayed, since ${lack}.`] : warnings;
}

/** A warning if flows are left out for lack of `resetData`. */
export function flowsThatNeedReset(config: Config): string[] {
  const { dir } = config.flows;
  // Parsing every flow once more would slow each sweep's start.
  const mayNeedReset = (file: string): boolean =>
    file.startsWith(exploredDir(dir)) || readFlowText(file).includes('fromSeed');
  if (config.resetData || !flowFilesIn(dir).some(mayNeedReset)) return [];
  const names = loadFlows(config).flatMap((flow) => (needsReset(flow) && !flow.draft ? flow.name : []));
  return names.length > 0 ? [`These flows are left out, since they need resetData: ${shortList(names)}.`] : [];
}

/** The config's local Chrome, if it lists one. Recording and the proof need Chrome, even for a job in another browser. */
export function chromeOf({ browsers }: Config): string | undefined {
  return browsers.find(isLocalChrome);
}

export async function whyNoChrome(config: Config): Promise<string | undefined> {
  if (chromeOf(config) || (await executableFor({ chrome: config.chrome }).catch(() => undefined))) return undefined;
  return 'recording, repair and the proof need a Chrome on this machine, and none was found';
}
