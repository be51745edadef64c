// This file is bundled into the HTML report, so it must import no library.

import type { ShownDifference } from '../results/failure.ts';
import { isStepScreenshot } from '../results/flow-steps.ts';
import type { Attachment } from '../results/job.ts';

/** A job, or a finding. A finding carries all the attachments of one job, and its `check` says which are relevant. */
export interface AttachmentOwner {
  attachments?: Attachment[];
  check?: string;
  difference?: ShownDifference;
}

const COMPARED = ['before', 'after', 'difference'];
/** A comparison's screenshots are shown with the difference that they mark. */
const OF_VERSION = /^(base|head)(-|$)/;

/** Sorts the attachments to show into the visual check's before/after/difference images, a flow repair, and others. */
export function shownAttachments({ attachments = [], check }: AttachmentOwner): {
  compared: Attachment[];
  repair?: Attachment;
  others: Attachment[];
} {
  const showsComparison = check === undefined || check === 'visual';
  const compared = showsComparison ? COMPARED.flatMap((name) => attachments.filter((one) => one.name === name)) : [];
  const showsRepair = check === undefined || check === 'repair';
  const repair = showsRepair ? attachments.find(({ name }) => name === 'repair') : undefined;
  // Hide the thumbnail, which is for the gallery, and hide the screenshot if the identical `after` image is shown.
  const hidden = ['thumbnail', 'repair', ...COMPARED, ...(compared.length > 0 ? ['screenshot'] : [])];
  return {
    compared,
    repair,
    others: attachments.filter(
      (one) => !hidden.includes(one.name) && !isStepScreenshot(one) && !OF_VERSION.test(one.name),
    ),
  };
}

/** The screenshots of a difference, base first. A version that showed no page has none. */
export function picturesOfVersions({ attachments = [], difference }: AttachmentOwner): (Attachment | undefined)[] {
  const { base, head } = difference?.attachments ?? {};
  return [base, head].map((wanted) => attachments.find(({ name }) => name === wanted));
}

export function isImage({ contentType }: Attachment): boolean {
  return contentType.startsWith('image/');
}
