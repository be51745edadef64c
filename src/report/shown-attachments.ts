// This file is bundled into the HTML report, so it must import no library.

import { isStepScreenshot } from '../results/flow-steps.ts';
import type { Attachment } from '../results/job.ts';

/** A job, or a finding. A finding carries all the attachments of one job, and its `check` says which are relevant. */
export interface AttachmentOwner {
  attachments?: Attachment[];
  check?: string;
}

const COMPARED = ['before', 'after', 'difference'];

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
    others: attachments.filter((one) => !hidden.includes(one.name) && !isStepScreenshot(one)),
  };
}

export function isImage({ contentType }: Attachment): boolean {
  return contentType.startsWith('image/');
}
