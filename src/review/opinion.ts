// Asks claude to comment on the changed pages' screenshots. Neither its remarks nor a failure here affect the verdict.
import { join } from 'node:path';
import { z } from 'zod';
import { block, promptOf, whatTheTeamKnows } from '../agent/prompt.ts';
import { Refusal, tool } from '../agent/tool.ts';
import type { ToolTask } from '../agent/tool-run.ts';
import { accountOf } from '../config/accounts.ts';
import { MAX_SCREENS } from '../criteria/derive.ts';
import { ticketBlock } from '../criteria/ticket.ts';
import { seeTool } from '../flows/browser-tools/tools.ts';
import { type Place, Viewer } from '../flows/viewing/viewer.ts';
import { screenLabel } from '../report/review-labels.ts';
import type { Usage } from '../results/job.ts';
import type { Opinion, SeenScreen } from '../results/review.ts';
import { askWithRetries } from '../run/ask-with-retries.ts';
import { newToken } from '../state/artifacts.ts';
import { updateLastReview } from '../state/last-review.ts';
import type { TestedApp } from '../sweep/tested-app.ts';
import { isBug, messageOf } from '../system/errors.ts';
import { cut, oneLine, shortList } from '../system/text.ts';
import type { ReviewContext } from './open-review.ts';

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
  const { pictures, missed } = await takePictures(places.slice(0, MAX_SCREENS), app, run.signal);
  const further = places.slice(MAX_SCREENS).map(({ route }) => run.redactor.redact(route));
  if (further.length > 0) missed.push(`${shortList(further, 10)} (The limit is ${MAX_SCREENS} pages).`);
  if (run.signal.aborted) return {};
  const note = missed.length > 0 ? `These screens could not be shown to claude: ${missed.join(' ')}` : undefined;
  if (pictures.length === 0) return { opinion: { screens: [], note } };

  run.begin('claude looks at the changed screens.');
  const { usage, problem } = await askWithRetries(run, () => opinionTask(pictures, missed, review));
  if (problem) {
    const why = `claude gave no opinion on the changed screens. ${problem} ${note ?? ''}`.trim();
    return { usage, opinion: { screens: [], note: why } };
  }
  const screens = pictures.map(({ screen }) => screen);
  // The stored opinion has no screenshots, since the next sweep deletes their files.
  const kept = screens.map((screen) => ({ ...screen, screenshot: undefined }));
  updateLastReview(review.policy.storeDir, { opinion: { code: review.source.hashes.code, screens: kept, note } });
  return { usage, opinion: { screens, note } };
}

/** Takes a screenshot of each page on each device. `missed` has a reason for each page that could not be opened. */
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
      // If a resumed review had no job left, nothing has started the dev server yet.
      if (pictures.length + missed.length === 0) await recovery.restoreApp({ force: false }, interrupt);
      const flaw = await viewer.open(place, { isKnown: true });
      const image = flaw ? undefined : await viewer.screenshot();
      if (!image) throw new Refusal(`It ${flaw ?? 'gave no screenshot'}.`);
      const [screenshot] = artifacts.attach(newToken(), 'screen', 'jpg', image);
      pictures.push({ screen: { ...label, screenshot }, text: await viewer.look(), image });
    } catch (error) {
      if (isBug(error)) throw error;
      missed.push(`${screenLabel(label)} (${cut(oneLine(messageOf(error)), 200).replace(/\.$/, '')}).`);
      // A `Refusal` concerns only this page. Other errors come from the app or browser, and would recur on every page.
      if (!(error instanceof Refusal)) break;
    }
  }
  return { pictures, missed };
}

function opinionTask(pictures: Picture[], missed: string[], { run, config, change }: ReviewContext): ToolTask {
  const { redact } = run.redactor;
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
    ...whatTheTeamKnows(config, run.state),
    ticketBlock(change.ticket, redact),
    block('screens', listed.join('\n')),
    missed.length > 0 &&
      `These cannot be shown to you. The runner reports that, so they need no remark:\n${block('not-shown', missed.join('\n'))}`,
  ];
  return {
    prompt: promptOf(paragraphs, redact),
    systemPromptFiles: [join(import.meta.dir, 'opinion-prompt.md')],
    tools: [see, finish],
    isDone: () => isDone,
  };
}
