import { duration } from '../../system/text.ts';
import { abortable, within } from '../../system/waiting.ts';
import type { Step } from '../files/steps.ts';
import type { Player } from './player.ts';

/** Waits for the step's download to finish. Returns an error message if it fails or times out. */
export async function whyDownloadFailed(step: Step, { tabs, context }: Player): Promise<string | undefined> {
  const { download } = tabs.effects;
  if (!step.download || !download) return undefined;
  const timeout = Math.max(step.timeout ?? 0, context.config.navigationTimeout);
  const failure = await abortable(within(timeout, download.failure()), context.signal);
  if (failure === null) return undefined;
  const subject = `the download of ${download.suggestedFilename()}`;
  return failure ? `${subject} broke off before its end` : `${subject} did not finish within ${duration(timeout)}`;
}
