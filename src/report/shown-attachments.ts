// The report's page uses this too, so it imports no library.

import type { Attachment } from '../results/job.ts';

/** A job, or a finding, which has its `check` and all the attachments of one job. */
export interface AttachmentOwner {
  attachments?: Attachment[];
  check?: string;
}

const COMPARED = ['before', 'after', 'difference'];

/** What a job or a finding shows: the visual check's images, in their order, and the other evidence. */
export function shownAttachments({ attachments = [], check }: AttachmentOwner): {
  compared: Attachment[];
  others: Attachment[];
} {
  const showsComparison = check === undefined || check === 'visual';
  const compared = showsComparison ? COMPARED.flatMap((name) => attachments.filter((one) => one.name === name)) : [];
  // The thumbnail belongs to the gallery, and `after` shows the same as the screenshot.
  const hidden = ['thumbnail', ...COMPARED, ...(compared.length > 0 ? ['screenshot'] : [])];
  return { compared, others: attachments.filter(({ name }) => !hidden.includes(name)) };
}
