// Shows claude the changed screens. Nothing that happens here, trouble included, changes the verdict.
import { join } from 'node:path';
import { z } from 'zod';
import { block, promptOf, whatTheTeamKnows } from '../agent/prompt.ts';
import { Refusal, tool } from '../agent/tool.ts';
import type { ToolTask } from '../agent/tool-run.ts';
import { accountOf } from '../config/accounts.ts';
import { seeTool } from '../flows/browser-tools/tools.ts';
import { type Place, Viewer } from '../flows/viewing/viewer.ts';
import { screenLabel } from '../report/review-labels.ts';
import type { Usage } from '../results/job.ts';
import type { Opinion, SeenScreen } from '../results/review.ts';
import { askWithRetries } from '../run/ask-with-retries.ts';
import { newToken } from '../scheduler/worker.ts';
import type { TestedApp } from '../sweep/tested-app.ts';
import { isBug, messageOf } from '../system/errors.ts';
import { cut, oneLine } from '../system/text.ts';
import type { ReviewContext } from './context.ts';
import { ticketBlock } from './derive-prompt.ts';
import { updateLastReview } from './last-review.ts';

interface Picture {
  screen: SeenScreen;
  text: string;
  image: Buffer;
}

const MAX_REMARKS = 8;

export async function giveOpinion(
  places: Place[],
  review: ReviewContext,
  app: TestedApp,
): Promise<{ opinion?: Opinion; usage?: Usage }> {
  const { run } = review;
  const { pictures, missed } = await takePictures(places, app, run.signal);
  if (run.signal.aborted) return {};
  const note = missed.length > 0 ? `It did not see: ${missed.join(' ')}` : undefined;
  if (pictures.length === 0) return { opinion: { screens: [], note } };

  run.begin('claude looks at the changed screens.');
  const { usage, problem } = await askWithRetries(run, () => opinionTask(pictures, review));
  if (problem) return { usage, opinion: { screens: [], note: `There is no opinion. ${problem}` } };
  const screens = pictures.map(({ screen }) => screen);
  // The next sweep removes the screenshots.
  const kept = screens.map((screen) => ({ ...screen, screenshot: undefined }));
  updateLastReview(review.criteriaPolicy.storeDir, { opinion: { code: review.hashes.code, screens: kept, note } });
  return { usage, opinion: { screens, note } };
}

/** Of each place on each device. `missed` says of the others why they could not be opened. */
async function takePictures(
  places: Place[],
  { context, recovery }: TestedApp,
  interrupt: AbortSignal,
): Promise<{ pictures: Picture[]; missed: string[] }> {
  const { artifacts } = context;
  const config = context.config;
  const devices = config.devices.length > 0 ? config.devices : [undefined];
  const pictures: Picture[] = [];
  const missed: string[] = [];
  await using viewer = new Viewer(context, interrupt);
  for (const place of places.flatMap((one) => devices.map((device) => ({ ...one, device })))) {
    const { route, as = '', device } = place;
    const label = { route: context.redact(route), role: accountOf(config, as).role || undefined, device, remarks: [] };
    try {
      // A review that resumes with every job done has not started the app.
      if (pictures.length + missed.length === 0) await recovery.restoreApp({ force: false }, interrupt);
      const flaw = await viewer.open(place, { isKnown: true });
      const image = flaw ? undefined : await viewer.screenshot();
      if (!image) throw new Refusal(`It ${flaw ?? 'gave no screenshot'}.`);
      const [screenshot] = artifacts.attach(newToken(), 'screen', 'jpg', image);
      pictures.push({ screen: { ...label, screenshot }, text: await viewer.look(), image });
    } catch (error) {
      if (isBug(error)) throw error;
      missed.push(`${screenLabel(label)} (${cut(oneLine(messageOf(error)), 200).replace(/\.$/, '')}).`);
      // Any other trouble is with the app or the browser, and would be met on each page.
      if (!(error instanceof Refusal)) break;
    }
  }
  return { pictures, missed };
}

function opinionTask(pictures: Picture[], { config, state, change, redact }: ReviewContext): ToolTask {
  const unseen = new Set(pictures.map((_, index) => index + 1));
  const screen = z.int().min(1).max(pictures.length);
  let isDone = false;
  const pages = pictures.map(({ screen, text, image }) => ({ label: screenLabel(screen), text, image }));
  const see = seeTool(pages, (number) => unseen.delete(number));
  const remarks = z.array(z.strictObject({ screen, text: z.string().trim().min(1).max(400) })).max(MAX_REMARKS);
  const finish = tool('finish', 'Hands over your remarks, which may be none.', { remarks }, (input) => {
    if (unseen.size > 0) throw new Refusal(`First see screen ${[...unseen].join(', ')}.`);
    for (const remark of input.remarks) pictures[remark.screen - 1]?.screen.remarks.push(oneLine(redact(remark.text)));
    isDone = true;
    return 'Noted. You are done. Call no more tools.';
  });

  const listed = pictures.map((picture, index) => `${index + 1}. ${screenLabel(picture.screen)}`);
  const paragraphs = [
    'Look at the screens that this change touches.',
    ...whatTheTeamKnows(config, state),
    ticketBlock(change, redact),
    block('screens', listed.join('\n')),
  ];
  return {
    prompt: promptOf(paragraphs, redact),
    systemPromptFiles: [join(import.meta.dir, 'opinion-prompt.md')],
    tools: [see, finish],
    isDone: () => isDone,
  };
}
