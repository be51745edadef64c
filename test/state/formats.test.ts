// Each format-N folder is a state folder as a release left it, at http://shop.test. Every later release must open it,
// so never edit one. In format-1, /b and /c failed in a finished sweep, and the next was stopped after /a and /b.
import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { Project, ROOT } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';
import { serveShop } from './release-1-app.ts';

async function projectWith(format) {
  const project = await puppetProject({ routes: { sales: ['/a', '/b'], admin: ['/c', '/d'] } });
  const cwd = join(import.meta.dir, format);
  for (const file of new Bun.Glob('**').scanSync({ cwd })) {
    const stored = await Bun.file(join(cwd, file)).text();
    project.write(`.runner/${file}`, stored.replaceAll('http://shop.test', project.app.url));
  }
  return project;
}

test('a sweep stored in format 1 resumes, with its results and its history', async () => {
  await using project = await projectWith('format-1');
  const { code, output } = await project.run();

  expect([code, project.tried]).toEqual([1, ['/c', '/d']]);
  expect(output).not.toContain('damaged');
  expect(project.summary).toMatchObject({
    routesPassed: 3,
    results: { '/b': { passCount: 3, failCount: 1, errors: ['Text not found: "Orders"'] } },
    changes: { newlyFailing: [], stillFailing: ['/b'], fixed: ['/c'] },
  });
});

test("a later release's journal is refused, and left as it is", async () => {
  await using project = await projectWith('format-1');
  const journal = project.read('.runner/events.jsonl').replace('"version":1', '"version":999');
  project.write('.runner/events.jsonl', journal);
  const { code, output } = await project.run();

  expect([code, project.read('.runner/events.jsonl')]).toEqual([2, journal]);
  expect(output).toContain('written by a newer claude-runner');
});

// In release-1, each finding of a finished sweep was dismissed but that of /mended, and the next sweep was stopped.
async function projectOfFirstRelease(app) {
  const project = new Project();
  const cwd = join(import.meta.dir, 'release-1');
  for (const file of new Bun.Glob('**').scanSync({ cwd })) {
    const stored = await Bun.file(join(cwd, file)).text();
    project.write(file.replace(/^state/, 'results'), stored.replaceAll('http://shop.test', app.url));
  }
  project.write('runner.config.ts', project.read('runner.config.ts').replace('workers: 1', "stateDir: 'results'"));
  project.env.SHOP_URL = app.url;
  return project;
}

test("the first release's config and stopped sweep go on, and its dismissals hold", async () => {
  await using app = serveShop();
  app.pages['/mended'] = '<h1>Mended</h1>';
  await using project = await projectOfFirstRelease(app);
  const { code, output } = await project.run();
  const summary = JSON.parse(project.read('results/summary.json'));
  expect([code, output.match(/10 done, 8 jobs left/)?.length]).toEqual([0, 1]);
  expect(summary.changes).toMatchObject({ newlyFailing: [], fixed: ['/mended'] });
  expect(summary.results['/error'].attachments.map(({ name }) => name)).toContain('screenshot');

  // Swept anew, two of these faults get more exact ids.
  expect((await project.run()).code).toBe(0);
  const { findings, fixedFindings } = JSON.parse(project.read('results/summary.json'));
  expect([findings.length, findings.filter(({ known, isNew }) => !known || isNew), fixedFindings]).toEqual([7, [], []]);
});

test("the first release's library program works", async () => {
  await using app = serveShop();
  await using project = await projectOfFirstRelease(app);
  const source = project.read('program.ts').replace("'claude-runner'", JSON.stringify(join(ROOT, 'src/index.ts')));
  project.write('program.ts', source);
  const { stdout } = await project.start([], { command: [process.execPath, 'program.ts'] }).done;
  expect(stdout).toBe(project.read('program-output.txt'));
});

test('a fix stored in format 1 opens, with its commit and what is left of it', async () => {
  await using project = new Project({ appUrl: 'http://shop.test', routes: { shop: ['/'] } });
  project.write('.runner/fix/fix.json', await Bun.file(join(import.meta.dir, 'fix-1/fix.json')).text());

  const { code, stdout } = await project.run('report', '--fix', '--format', 'markdown');

  expect(code).toBe(0);
  expect(stdout).toContain('1 of 2 fixed, 1 pending');
  expect(stdout).toContain('report.weeks.entries()');
});
