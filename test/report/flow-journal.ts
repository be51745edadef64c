// Sweeps with flows, written as journals, so that no browser has to replay them.
import { jobId } from '../../src/results/job.ts';
import { observePast } from '../../src/results/observation.ts';
import { upgradePastResults } from '../../src/state/migrations.ts';

export const APP_URL = 'http://shop.test';
export const ITEMS = [
  '1. Order 3 widgets for a new customer named {unique}.',
  '2. Expect: after a reload, the list shows that order with a total of 30.00.',
  '3. Open the order.',
  '4. Afterwards: delete the order.',
];
export const WRONG_TOTAL = `${ITEMS[1]} Expected the row to contain "30.00", but it has "0.00".`;
export const CHANGE = '- click the button "Save"\n+ click the button "Place order"';

const STEPS = [
  { text: 'go to /orders/new' },
  { text: 'fill the textbox "Customer" with "{unique}"', item: ITEMS[0] },
  { text: 'click the button "Save"', item: ITEMS[0] },
  { text: 'reload', item: ITEMS[1] },
  { text: 'expect the row with "{unique}" to contain "30.00"', item: ITEMS[1], isExpectation: true },
  { text: 'click the link "{unique}"', item: ITEMS[2] },
  { text: 'click the button "Delete"', item: ITEMS[3], isCleanUp: true },
];
const TYPES = { jpg: 'image/jpeg', txt: 'text/plain', zip: 'application/zip' };

function attachment(file) {
  const [name, extension] = file.split('.');
  return { name, contentType: TYPES[extension], path: `artifacts/k00000000-${file}` };
}

export function passed(more = {}) {
  const counts = { passCount: 3, failCount: 0, attempts: 1, durationMs: 900, finishedAt: 0 };
  return { status: 'passed', errors: [], failures: [], ...counts, ...more };
}

export function passedFlow(more = {}, files = []) {
  return passed({
    title: 'Create an order',
    pageChecks: ['uncaughtErrors'],
    steps: STEPS.map((step, index) => ({ ...step, status: 'passed', screenshot: `step-${index + 1}` })),
    attachments: [...STEPS.map((_, index) => `step-${index + 1}.jpg`), 'thumbnail.jpg', ...files].map(attachment),
    ...more,
  });
}

export function failedFlow({ at = 4, message = WRONG_TOTAL, error = 'It has "0.00".' } = {}) {
  const failures = [{ check: 'flow', kind: 'assertion', message, key: message, step: STEPS[at].item }];
  const verdict = { status: 'failed', failCount: 1, errors: [message], failures };
  const result = passedFlow(verdict, ['screenshot.jpg', 'evidence.txt', 'trace.zip']);
  Object.assign(result.steps[at], { status: 'failed', error });
  for (const step of result.steps.slice(at + 1, -1)) Object.assign(step, { status: 'not-run', screenshot: undefined });
  return result;
}

export function repairedFlow() {
  const message = `The flow was repaired:\n${CHANGE}`;
  const failures = [{ check: 'repair', kind: 'element', severity: 'warning', message, key: message }];
  return passedFlow({ repaired: true, failures }, ['repair.txt']);
}

export function notRecorded() {
  return passed({ status: 'skipped', reason: 'not-recorded', passCount: 0, errors: ['It has no recording.'] });
}

/** `results` maps a route, or a flow's name, to its result, to one for each device, or to nothing if it is pending. */
export function journalOf(results, { at = Date.UTC(2027, 0, 1), baseline } = {}) {
  const runs = Object.entries(results).flatMap(([route, some]) =>
    [some].flat().map((result) => {
      const { device } = result ?? {};
      const who = route.startsWith('/')
        ? { section: 'main', role: '' }
        : { kind: route.startsWith('criterion ') ? 'criterion' : 'flow', section: 'main', role: 'clerk' };
      return { job: { id: jobId('main', route, { device }), route, device, ...who }, result };
    }),
  );
  const events = [
    { type: 'sweep-started', version: 2, appUrl: APP_URL, appName: 'Shop', driver: 'direct' },
    { type: 'planned', jobs: runs.map(({ job }) => job) },
    { type: 'run-started', resumed: false, workers: 1, baseline },
    ...runs.flatMap(({ job, result }) =>
      result ? { type: 'job-finished', job: job.id, route: job.route, attempt: 'k00000000', result } : [],
    ),
    { type: 'run-ended', ending: runs.every(({ result }) => result) ? 'finished' : 'stopped' },
  ];
  const sweep = `${new Date(at).toISOString().replace(/[-:.]/g, '')}-abcd`;
  return events.map((event) => ({ ...event, sweep, at }));
}

/** An entry of the history, from the `results` of a summary.json of any release. */
export function pastSweepOf(results, more = {}) {
  const jobs = Map.groupBy(observePast(upgradePastResults(results)), ({ name }) => name);
  return { sweep: 'earlier', appUrl: APP_URL, driver: 'direct', jobs, ...more };
}
