import type { ReadAttachment } from '../report/embedded-files.ts';
import { digestOfFix } from '../report/fix-digest.ts';
import { committedPatch, describeBase, hasCommits, outcomeOf } from '../report/fix-labels.ts';
import { type Fix, usageOfFix } from '../results/fix.ts';
import type { Attachment } from '../results/job.ts';
import { cut, oneLine, printable } from '../system/text.ts';
import type { MailedCommit, MailedImage } from './mailed-commits.ts';
import { fold, type Message } from './message.ts';
import type { Milestone } from './milestones.ts';

/** Gmail clips a mail whose HTML passes 102 kB, and many servers refuse one of more than 10 MB. */
const LIMITS = { linesOfDiff: 120, lineLength: 200, linesOfAllDiffs: 400, imageBytes: 1e6, bytesOfAllImages: 5e6 };

export function composeFix(milestones: [Milestone, ...Milestone[]], fix: Fix, read: ReadAttachment): Message {
  const { appName, state, branch, pullRequest, items } = fix;
  const { message, isEnd } = fold(milestones, {
    appName,
    about: `A fix of ${describeBase(fix)}`,
    digest: digestOfFix(fix),
  });
  return {
    ...message,
    reportFlag: '--fix',
    commits: isEnd ? commitsOf(fix, read) : [],
    data: {
      ...message.data,
      sweep: fix.sweep,
      appName,
      state,
      fix: {
        branch: hasCommits(fix) ? branch : undefined,
        pullRequest,
        costUsd: usageOfFix(fix).costUsd,
        items: items.map(({ kind, id, status, commit, flags }) => ({ kind, id, status, commit, flags })),
      },
    },
  };
}

function commitsOf(fix: Fix, read: ReadAttachment): MailedCommit[] {
  let linesLeft = LIMITS.linesOfAllDiffs;
  let bytesLeft = LIMITS.bytesOfAllImages;

  function excerpt(diff: string): Pick<MailedCommit, 'diff' | 'linesLeftOut'> {
    const lines = printable(diff).trimEnd().split('\n');
    const kept = lines.slice(0, Math.min(LIMITS.linesOfDiff, linesLeft));
    linesLeft -= kept.length;
    return {
      diff: kept.map((line) => cut(line, LIMITS.lineLength)).join('\n'),
      linesLeftOut: lines.length - kept.length,
    };
  }

  function image(label: string, cid: string, attachment: Attachment | undefined): MailedImage[] {
    const content = attachment && read(attachment.path);
    if (!content) return [];
    if (content.length > Math.min(LIMITS.imageBytes, bytesLeft)) return [{ label }];
    bytesLeft -= content.length;
    return [{ label, file: { cid, content, contentType: attachment.contentType } }];
  }

  return fix.items.flatMap((item, index) => {
    const committed = committedPatch(item);
    if (!committed) return [];
    return {
      title: cut(oneLine(outcomeOf(item, fix)), 240),
      about: cut(oneLine(`Fixed: ${item.title}`), 240),
      flags: item.flags.map(oneLine),
      ...excerpt(committed.diff),
      images: [
        ...image('Before', `before-${index + 1}@claude-runner`, item.before),
        ...image('After', `after-${index + 1}@claude-runner`, item.after),
      ],
    };
  });
}
