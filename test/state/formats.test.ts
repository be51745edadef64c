// Each folder here holds files that a release wrote for an app at http://shop.test. Every later release must open
// them, so never edit one.
//
// - format-1: /b and /c failed in a finished sweep, and the next was stopped after /a and /b.
// - release-1: each finding of a finished sweep was dismissed but that of /mended, and the next sweep was stopped.
// - release-2: after `learn`, a sweep recorded the flow `note`. The picture of /logo was approved, and each error but
//   that of /logs was dismissed. A second sweep repaired `note`, and a review blocked on an HTTP 500 of /help.
// - release-2-fix: a fix that was killed after one refused patch, one commit, and a patch that was not proved yet.
// - fix-1: a fix with one commit and one item left.
import { expect, test } from 'bun:test';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { resolveConfig } from '../../src/config/resolve.ts';
import { planFix } from '../../src/fix/request.ts';
import { fixMarkdown } from '../../src/report/fix-markdown.ts';
import { markdownOf } from '../../src/report/markdown.ts';
import { findingId, seenOf } from '../../src/results/finding-id.ts';
import { summarize } from '../../src/results/summary.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { withReview } from '../../src/review/verdict/verdict.ts';
import { readFix } from '../../src/state/fix-file.ts';
import { FlowStore } from '../../src/state/flow-store.ts';
import { reviewFolder, stateFolder } from '../../src/state/folder.ts';
import { readComparisonData, readHistory, readPastSummary } from '../../src/state/history.ts';
import { readSweep } from '../../src/state/journal.ts';
import { knowledgeText, readKnowledge, screensIn } from '../../src/state/knowledge.ts';
import { readLastReview } from '../../src/state/last-review.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, ROOT } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';
import { serveShop } from './release-1-app.ts';
import { NOTES_CONFIG, serveNotes } from './release-2-app.ts';

/** git would ignore a folder named .runner or .latest, so they are stored as `state` and `latest`. */
function restore(folder, project, { appUrl = 'http://shop.test', into = '' } = {}) {
  const cwd = join(import.meta.dir, folder);
  for (const file of new Bun.Glob('**').scanSync({ cwd, dot: true })) {
    const path = file
      .replace(/^state/, '.runner')
      .replace('/latest/', '/.latest/')
      .replace('linux', process.platform);
    const bytes = readFileSync(join(cwd, file));
    project.write(into + path, file.endsWith('.png') ? bytes : `${bytes}`.replaceAll('http://shop.test', appUrl));
  }
  return project;
}

function summaryIn(project, state) {
  const sweep = readSweep(state.journal, expect.unreachable);
  const comparison = readComparisonData({ stateDir: state.root, configDir: project.dir }, expect.unreachable);
  return toSummaryJson(withReview(summarize(sweep, comparison), sweep));
}

const withoutKeys = (keys, json) => JSON.parse(json, (key, value) => (keys.includes(key) ? undefined : value));

test('a sweep stored in format 1 resumes, with its results and its history', async () => {
  await using project = inProcess(await puppetProject({ routes: { sales: ['/a', '/b'], admin: ['/c', '/d'] } }));
  const { code, output } = await restore('format-1', project, { appUrl: project.app.url, into: '.runner/' }).run();

  expect([code, project.tried]).toEqual([1, ['/c', '/d']]);
  expect(output).not.toContain('damaged');
  expect(project.summary).toMatchObject({
    routesPassed: 3,
    results: { '/b': { passCount: 3, failCount: 1, errors: ['Text not found: "Orders"'] } },
    changes: { newlyFailing: [], stillFailing: ['/b'], fixed: ['/c'] },
  });
});

test("a later release's journal is refused, and left as it is", async () => {
  await using project = restore('format-1', inProcess(await puppetProject({ routes: { sales: ['/a'] } })), {
    into: '.runner/',
  });
  const journal = project.read('.runner/events.jsonl').replace('"version":1', '"version":999');
  project.write('.runner/events.jsonl', journal);
  const { code, output } = await project.run();

  expect([code, project.read('.runner/events.jsonl')]).toEqual([2, journal]);
  expect(output).toContain('written by a newer claude-runner');
});

test("the first release's config and stopped sweep go on, its dismissals hold, and its program works", async () => {
  await using app = serveShop();
  app.pages['/mended'] = '<h1>Fixed</h1>';
  await using project = restore('release-1', inProcess(new Project()), { appUrl: app.url });
  // The first release put no marker file into a state folder with another name.
  renameSync(project.path('.runner'), project.path('results'));
  project.write('runner.config.ts', project.read('runner.config.ts').replace('workers: 1', "stateDir: 'results'"));
  project.env.SHOP_URL = app.url;

  const { code, output } = await project.run();
  const summary = JSON.parse(project.read('results/summary.json'));
  expect([code, output.match(/10 done, 8 jobs left/)?.length]).toEqual([0, 1]);
  expect(summary.changes).toMatchObject({ newlyFailing: [], fixed: ['/mended'] });
  expect(summary.results['/error'].attachments.map(({ name }) => name)).toContain('screenshot');

  // In a new sweep, several of these faults get more exact ids.
  expect((await project.run()).code).toBe(0);
  const { findings, fixedFindings } = JSON.parse(project.read('results/summary.json'));
  expect([findings.length, findings.filter(({ known, isNew }) => !known || isNew), fixedFindings]).toEqual([7, [], []]);

  // The program has had its one upgrade step: it reads `failures` and `attachments`, and not `kinds` and `artifacts`.
  const source = project.read('program.ts').replace("'claude-runner'", JSON.stringify(join(ROOT, 'src/index.ts')));
  project.write('program.ts', source);
  const { stdout } = await project.start([], { command: [process.execPath, 'program.ts'] }).done;
  expect(stdout).toBe(project.read('program-output.txt'));
});

test.each(['release-1', 'release-2'])('the dashboard can show each sweep in the history of %s', async (release) => {
  await using project = restore(release, new Project());
  const state = stateFolder(project.path('.runner'));
  const history = readHistory(state, expect.unreachable);
  expect(history).not.toBeEmpty();
  for (const past of history) {
    const summary = readPastSummary(state, past);
    const stored = JSON.parse(project.read(`.runner/history/${past.key}.json`));
    const { totalRoutes, routesFailed, testsPassed, results } = stored;
    expect(toSummaryJson(summary)).toMatchObject({ totalRoutes, routesFailed, testsPassed });
    expect(summary.results).toHaveLength(
      stored.jobs?.total ?? Object.values(results).flatMap(({ runs }) => runs).length,
    );
    expect(markdownOf(summary)).toContain('HTTP 500');
  }
});

test("the second release's journals give the summaries that it wrote for its sweep and its review", async () => {
  await using project = restore('release-2', new Project());
  for (const state of [stateFolder, reviewFolder].map((folder) => folder(project.path('.runner')))) {
    // The two deleted fields, and text for people that the summary words itself.
    const stored = withoutKeys(['artifacts', 'kinds', 'evidence'], readFileSync(state.summary, 'utf8'));
    expect(summaryIn(project, state)).toMatchObject(stored);
  }
});

test("the second release's knowledge, leftovers and last review open whole", async () => {
  await using project = restore('release-2', new Project());
  const knowledge = readKnowledge(project.dir);
  expect(knowledgeText(knowledge)).toBe(project.read('runner.knowledge.md'));
  expect(screensIn(knowledge)).toMatchObject([{ route: '/notes', files: ['app.js'] }]);

  const { values } = JSON.parse(project.read('.runner/flows/note.leftovers.json'));
  const store = new FlowStore(stateFolder(project.path('.runner')), 'note');
  expect(store.leftoversIn('http://shop.test')).toEqual(values.map(({ unique }) => unique));

  const lastReview = readLastReview(project.path('.runner/review/criteria/branch-change/.state-0486413070e1'));
  expect(lastReview).toMatchObject({ hasBlocked: true, results: { errors: [{ routes: ['/help'] }] } });
});

test("the second release's flows, repair, outlines, picture, dismissals and history hold in a new sweep", async () => {
  await using app = serveNotes();
  Object.assign(app.state, { saveLabel: 'Add', hasSearch: false, broken: ['/reports', '/export', '/help'] });
  const config = { ...NOTES_CONFIG, appUrl: app.url, snapshotDir: 'snapshots' };
  await using project = restore('release-2', inProcess(new Project(config)), { appUrl: app.url });

  expect((await project.run()).output).not.toMatch(/damaged|cannot be read/);
  const { findings, fixedFindings, uncheckedFindings, results, flows } = project.summary;
  const standing = ({ routes, check, known, isNew }) =>
    `${routes} ${check} ${isNew ? 'new' : 'old'}${known ? ' known' : ''}`;
  expect([...new Set(findings.map(standing))].sort()).toEqual([
    '/ outline new',
    '/blank blankPage old known',
    '/export status old known',
    '/help status new',
    '/logs consoleErrors old',
    '/reports status old known',
    'note repair old',
    'total flow old known',
  ]);
  // The stored outline has all that / showed, so only its search form is missed.
  for (const { check, message } of findings) if (check === 'outline') expect(message).toMatch(/form|Search|Words|Find/);
  expect([fixedFindings, uncheckedFindings]).toEqual([[], []]);
  expect([results['/logo'].status, flows.note.status, flows.note.repaired]).toEqual(['passed', 'passed', true]);
  // New dismissals hold this hash, so the text behind it must stay as it is.
  expect(flows.total.findings[0].seen).toBe(seenOf('"Shop Total: 27.00"'));

  expect((await project.run('approve', 'note')).code).toBe(0);
  expect(project.read('flows/note.flow.yaml')).toContain('name: Add');
});

test('a fix stored in format 1 opens, with its commit and what is left of it', async () => {
  await using project = restore('fix-1', new Project(), { into: '.runner/fix/' });
  const markdown = fixMarkdown(readFix(project.path('.runner'), expect.unreachable), { diffs: true });
  expect(markdown).toContain('1 of 2 fixed, 1 pending');
  expect(markdown).toContain('report.weeks.entries()');
});

test("the second release's killed fix opens whole, and asking for the same findings resumes it", async () => {
  await using project = restore('release-2-fix', new Project(), { into: '.runner/fix/' });
  const stored = JSON.parse(project.read('.runner/fix/fix.json'));
  const fix = readFix(project.path('.runner'), expect.unreachable);
  expect(fix).toEqual({ ...stored, state: 'interrupted', detail: expect.any(String), activity: undefined });
  expect(fixMarkdown(fix, { diffs: true })).toContain('1 of 2 fixed (1 flagged), 1 pending');

  const config = resolveConfig({ appUrl: 'http://shop.test', routes: { main: ['/'] }, projectDir: project.dir });
  const findings = fix.items.map(({ title, routes }) => ({ id: findingId(title), message: title, routes }));
  expect(planFix(config, { findings }).hash).toBe(stored.request);
});
