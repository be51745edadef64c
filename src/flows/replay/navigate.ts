import { errorCodeIn, obstacleToOpening } from '../../browser/page/navigation.ts';
import { messageOf } from '../../system/errors.ts';
import { abortable } from '../../system/waiting.ts';
import { Interruption } from '../context.ts';
import { filledIn } from '../files/placeholders.ts';
import { addressOf } from '../files/step-rules.ts';
import type { Step } from '../files/steps.ts';
import { whyDownloadFailed } from './downloads.ts';
import type { Player } from './player.ts';
import { cannot, type StepOutcome } from './step-outcome.ts';
import { QUIET, STEP_TIMEOUT } from './waits.ts';

/** Plays a `goto` or a `reload`. */
export async function navigate(step: Step, player: Player): Promise<StepOutcome> {
  const { waits, tabs, context } = player;
  const { config, signal } = context;
  await waits.beforeLeaving();

  const { tab } = player;
  // `reload` opens the address again with a GET. A real reload would submit a form a second time.
  const url = step.goto ? addressOf(filledIn(step.goto, player, encodeURIComponent), config) : tab.page.url();
  if (!url) return cannot(step, `it is outside the app at ${config.appUrl}`);
  if (step.goto) await player.takeRole(step.as, url);
  const error = await abortable(tab.goto(url).catch(messageOf), signal);
  if (error) {
    const obstacle = obstacleToOpening(error, step.goto ?? player.address, config);
    if (obstacle) throw new Interruption(obstacle);
    // Chrome treats an error status with no body as a failed navigation. The page checks report that status instead.
    const isAnswered =
      /ERR_HTTP_RESPONSE_CODE_FAILURE/.test(error) || (step.download && /Download is starting/.test(error));
    if (!isAnswered && !player.tab.isGone) return cannot(step, errorCodeIn(error));
  }
  await waits.forNewPage(QUIET.afterAction);
  if (!step.download) return 'passed';
  const hasNone = await waits.until(error ? STEP_TIMEOUT : 0, async () =>
    tabs.effects.download ? undefined : 'no download began',
  );
  const problem = hasNone ?? (await whyDownloadFailed(step, player));
  return problem ? cannot(step, problem) : 'passed';
}
