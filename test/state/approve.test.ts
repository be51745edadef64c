import { expect, test } from 'bun:test';
import { summarize } from '../../src/results/summary.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { approvablesIn, approvablesOfFinding, approveAll } from '../../src/state/approve.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { pictureHash, SnapshotStore } from '../../src/state/snapshots.ts';
import { journalOf, passed } from '../report/flow-journal.ts';
import { Project } from '../rig/project.ts';

/** A sweep or a review in which each route shows this picture. As the check does, it keeps the picture as the latest. */
function sweepShowing(project, picture, routes = ['/']) {
  const image = Buffer.from(picture);
  const failures = [
    { check: 'visual', kind: 'assertion', message: 'Differs', key: 'Differs', seen: pictureHash(image) },
  ];
  const sweep = foldEvents(journalOf(Object.fromEntries(routes.map((route) => [route, passed({ failures })]))));
  const snapshots = [...sweep.jobs.values()].map((job) => new SnapshotStore(project.dir).of(job));
  for (const one of snapshots) one.keepLatestImage(image);
  return {
    /** The last word of the report's command. */
    shown: summarize(sweep).findings[0].approve.split(' ').at(-1),
    approve: (typed) =>
      approveAll(stateFolder(project.dir), project.dir, approvablesOfFinding(typed, approvablesIn(sweep))),
    approved: () => snapshots[0].approvedImage?.toString(),
  };
}

test.each([
  ['another picture', 'red header', ['/']],
  ['the picture on a further route', 'small change', ['/', '/team']],
])("a report's command is refused once a later sweep has taken %s", async (_, picture, routes) => {
  await using project = new Project();
  const { shown } = sweepShowing(project, 'small change');
  const later = sweepShowing(project, picture, routes);

  expect(() => later.approve(shown)).toThrow('no longer the ones that your report showed');
  expect(later.approved()).toBeUndefined();
  expect([later.approve(later.shown), later.approved()]).toEqual([[], picture]);
});

test("a report's command still works after a later sweep took the same picture", async () => {
  await using project = new Project();
  const { shown } = sweepShowing(project, 'small change');
  const later = sweepShowing(project, 'small change');
  expect([later.approve(shown), later.approved()]).toEqual([[], 'small change']);
});

test("a sweep's picture is not approved once a review has replaced it", async () => {
  await using project = new Project();
  const sweep = sweepShowing(project, 'small change');
  sweepShowing(project, 'red header');
  expect([sweep.approve(sweep.shown).length, sweep.approved()]).toEqual([1, undefined]);
});
