import type { Fix } from '../results/fix.ts';
import { screenshotOf } from '../results/flow-steps.ts';
import type { Attachment } from '../results/job.ts';
import type { Summary } from '../results/summary-types.ts';
import { type GalleryEntry, galleryOf } from './gallery.ts';
import { isImage, picturesOfVersions, shownAttachments } from './shown-attachments.ts';

/** Reads an attachment's file. Returns undefined if the file no longer exists. */
export type ReadAttachment = (path: string) => Buffer | undefined;

export type EmbeddedFile = [path: string, content: string];

/** The most bytes of each kind of file to embed in report.html. Further files are linked from the state folder. */
const BUDGETS = { images: 4_000_000, texts: 4_500_000, thumbnails: 4_000_000, steps: 4_000_000 };
/** Stop reading files once fewer bytes than this remain in a budget, since hardly any file would fit. */
const MIN_ROOM = 20_000;

/** The attachments to embed in report.html, by priority: each finding's evidence, then jobs in the gallery's order. */
export function* embeddedFiles(summary: Summary, read: ReadAttachment): Generator<EmbeddedFile> {
  const gallery = galleryOf(summary);
  const evidence = [...summary.findings, ...gallery.map(({ job }) => job)]
    .map(shownAttachments)
    .flatMap(({ compared, repair, others }) => [...compared, ...(repair ? [repair] : []), ...others])
    // A trace is large, and only Playwright's viewer can open it.
    .filter(({ contentType }) => contentType !== 'application/zip');
  const { images = [], texts = [] } = Object.groupBy(evidence, (one) => (isImage(one) ? 'images' : 'texts'));
  const thumbnails = gallery.flatMap(({ job }) => job.attachments?.filter(({ name }) => name === 'thumbnail') ?? []);
  const ofVersions = summary.findings.flatMap(picturesOfVersions).filter((picture) => picture !== undefined);
  const screens = summary.review?.opinion?.screens.flatMap(({ screenshot }) => screenshot ?? []) ?? [];
  yield* within(BUDGETS.images, [...ofVersions, ...images, ...screens], read);
  yield* within(BUDGETS.texts, texts, read);
  yield* within(BUDGETS.thumbnails, thumbnails, read);
  yield* within(BUDGETS.steps, stepScreenshots(gallery), read);
}

export function* embeddedFilesOfFix({ items }: Fix, read: ReadAttachment): Generator<EmbeddedFile> {
  const screenshots = items.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const transcripts = items.flatMap(({ tries }) => tries.flatMap(({ transcript }) => transcript ?? []));
  yield* within(BUDGETS.images, screenshots, read);
  yield* within(BUDGETS.texts, transcripts, read);
}

/** The screenshots of flow steps. Failed steps come first, so that one long flow cannot use up the size budget. */
function stepScreenshots(gallery: GalleryEntry[]): Attachment[] {
  const steps = gallery.flatMap(({ job }) => (job.steps ?? []).map((step) => ({ step, job })));
  const failed = steps.filter(({ step }) => step.status === 'failed');
  return [...failed, ...steps].flatMap(({ step, job }) => screenshotOf(step, job.attachments) ?? []);
}

function* within(budget: number, attachments: Attachment[], read: ReadAttachment): Generator<EmbeddedFile> {
  const given = new Set<string>();
  let room = budget;
  for (const attachment of attachments) {
    if (room < MIN_ROOM) break;
    const { path, contentType } = attachment;
    const bytes = given.has(path) ? undefined : read(path);
    if (!bytes || bytes.length > room) continue;
    room -= bytes.length;
    given.add(path);
    yield [path, isImage(attachment) ? `data:${contentType};base64,${bytes.toString('base64')}` : bytes.toString()];
  }
}
