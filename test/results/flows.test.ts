import { expect, test } from 'bun:test';
import { blockingRoutes } from '../../src/results/dismissals.ts';
import { findingId } from '../../src/results/finding-id.ts';
import { summarize } from '../../src/results/summary.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { archive, readBaseline, readHistory, readPastSummary } from '../../src/state/history.ts';
import { upgradeSummary } from '../../src/state/migrations.ts';
import {
  failedFlow,
  journalOf,
  notRecorded,
  passed,
  passedFlow,
  pastSweepOf,
  repairedFlow,
  WRONG_TOTAL,
} from '../report/flow-journal.ts';
import { Project } from '../rig/project.ts';

const summaryOf = (results) => toSummaryJson(summarize(foldEvents(journalOf(results))));

test('flows have results and counts of their own, and only jobs counts both', () => {
  const flows = { create: failedFlow(), edit: repairedFlow(), search: notRecorded(), upload: undefined };
  const summary = summaryOf({ '/': passed(), ...flows });
  expect(summary).toMatchObject({
    ...{ totalRoutes: 1, routesTested: 1, routesPassed: 1, routesFailed: 0, routesSkipped: 0, routesPending: 0 },
    ...{ testsPassed: 3, testsFailed: 0 },
    ...{ totalFlows: 4, flowsPassed: 1, flowsFailed: 1, flowsSkipped: 1, flowsPending: 1 },
    jobs: { total: 5, passed: 2, failed: 1, skipped: 1, pending: 1 },
    flows: {
      create: { status: 'failed', errors: [WRONG_TOTAL], repaired: false, title: 'Create an order' },
      edit: { status: 'passed', repaired: true },
      search: { status: 'skipped', reason: 'not-recorded', repaired: false },
    },
  });
  expect([Object.keys(summary.results), summary.flows.upload]).toEqual([['/'], undefined]);
});

test('a flow on two devices has the steps of the one that failed, and says how to get there', () => {
  const { flows, findings } = summaryOf({ create: [passedFlow(), { ...failedFlow(), device: 'iPhone 15' }] });
  expect([flows.create.runs.length, flows.create.steps[4].status]).toEqual([2, 'failed']);
  expect(findings[0].steps).toEqual([
    'Sign in as clerk.',
    'Use iPhone 15.',
    'go to /orders/new',
    'Order 3 widgets for a new customer named {unique}.',
    'Expect: after a reload, the list shows that order with a total of 30.00.',
  ]);
});

test('sweeps of flows alone are archived without their steps, and compared', async () => {
  await using project = new Project();
  const state = stateFolder(project.path('.runner'));
  let at = 0;
  const sweep = (result) => {
    at += 1000;
    const history = readHistory(state, expect.unreachable);
    const summary = summarize(foldEvents(journalOf({ create: result }, { at })), { history, dismissals: [] });
    archive(state, summary);
    return summary.results[0].findings.map(({ change }) => change);
  };

  expect([sweep(failedFlow()), sweep(failedFlow())]).toEqual([['new'], ['still']]);
  // A failure at an earlier step hides the later one, which is not fixed by that.
  expect(sweep(failedFlow({ at: 2, message: 'There is no button "Save".' }))).toEqual(['new', 'not-checked']);
  expect([sweep(repairedFlow()), sweep(passedFlow())]).toEqual([['new', 'fixed', 'fixed'], ['fixed']]);
  const [latest] = readHistory(state, expect.unreachable);
  expect(JSON.stringify(readPastSummary(state, latest).results)).not.toContain('step');
});

test('a baseline and a dismissal excuse a flow as they do a route', async () => {
  await using project = new Project();
  project.write('summary.json', JSON.stringify(summaryOf({ old: failedFlow() })));
  const baseline = readBaseline(project.path('summary.json'));
  expect(JSON.stringify(baseline)).not.toContain('steps');

  const results = { old: failedFlow(), known: failedFlow(), constructor: failedFlow(), edit: repairedFlow() };
  const sweep = foldEvents(journalOf({ ...results, search: notRecorded() }, { baseline }));
  const dismissals = [{ id: findingId(WRONG_TOTAL), reason: 'Later.', routes: ['known'] }];
  const summary = summarize(sweep, { history: [], dismissals });
  expect(blockingRoutes(sweep, summary, 'any')).toEqual(['old', 'constructor', 'search']);
  expect(blockingRoutes(sweep, summary, 'new')).toEqual(['constructor', 'search']);
});

test('the time that recording took does not make a flow slower', () => {
  const history = [pastSweepOf({ create: passed() })];
  const slower = (more) =>
    summarize(foldEvents(journalOf({ create: passedFlow({ durationMs: 60_000, ...more }) })), {
      history,
      dismissals: [],
    }).changes.slower.length;
  expect([slower({}), slower({ recorded: true }), slower({ repaired: true })]).toEqual([1, 0, 0]);
});

test('a flow is still a flow when the plan is lost, and a summary from before flows has none', () => {
  const events = journalOf({ '/': passed(), create: passedFlow() }).filter(({ type }) => type !== 'planned');
  const sweep = foldEvents(events);
  expect([...sweep.jobs.values()].map(({ subject }) => subject.kind)).toEqual(['route', 'flow']);
  expect(sweep).toMatchObject({ routeCount: 1, flowCount: 1 });

  const current = summaryOf({ '/': passed() });
  const earlier = Object.fromEntries(Object.entries(current).filter(([key]) => !/flows/i.test(key)));
  expect(upgradeSummary(earlier)).toEqual(current);
});
