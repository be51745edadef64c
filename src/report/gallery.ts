// This file is bundled into the HTML report, so it must import no library.

import { isCurrent } from '../results/by-subject.ts';
import type { JobFinding, JobSummary, Summary } from '../results/summary-types.ts';

/** Job statuses in the gallery's order. `warning` is a job that passed with a warning. */
const STANDINGS = ['failed', 'warning', 'skipped', 'passed'] as const;
export type Standing = (typeof STANDINGS)[number];

/** One finished job in the report's gallery of thumbnails. */
export interface GalleryEntry {
  job: JobSummary;
  standing: Standing;
  /** The path of its thumbnail, if it has one. */
  thumbnail?: string;
}

/** Every finished job, sorted: failed, passed with a warning, skipped, passed. */
export function galleryOf(summary: Summary): GalleryEntry[] {
  const entries = summary.results.map((job) => ({
    job,
    standing: standingOf(job),
    thumbnail: job.attachments?.find(({ name }) => name === 'thumbnail')?.path,
  }));
  return STANDINGS.flatMap((standing) => entries.filter((entry) => entry.standing === standing));
}

export function isOpenWarning(finding: JobFinding): boolean {
  return finding.severity === 'warning' && isCurrent(finding);
}

function standingOf({ status, findings }: JobSummary): Standing {
  return status === 'passed' && findings.some(isOpenWarning) ? 'warning' : status;
}
