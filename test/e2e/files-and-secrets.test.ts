import { expect, test } from 'bun:test';
import { renameSync, rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { numbered, serveApp } from '../rig/app.ts';
import { audits } from '../rig/claude/puppet.ts';
import { inProcess } from '../rig/in-process.ts';
import { startMailbox } from '../rig/mail.ts';
import { Project } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const routes = { main: numbered(4) };

test("a folder of the user's is refused, whatever its subfolders are called", async () => {
  await using project = inProcess(await puppetProject({ routes, stateDir: 'reports' }));
  const files = ['reports/history/2025.json', 'reports/artifacts/plan.pdf'];
  for (const file of files) project.write(file, 'Mine');
  for (const command of ['start', 'reset']) expect((await project.run(command)).code).toBe(2);
  expect([...files, 'reports/.gitignore'].map((file) => project.has(file))).toEqual([true, true, false]);

  project.configure({ routes });
  for (const file of files) project.write(file.replace('reports', '.runner'), 'Mine');
  for (const command of ['start', 'start', 'reset']) expect((await project.run(command)).code).toBe(0);
  expect(files.map((file) => project.has(file.replace('reports', '.runner')))).toEqual([true, true]);
});

test('no piece of a secret reaches a file, the terminal, a mail or the webhook', async () => {
  const unit = fc.constantFrom(...'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghkmnpqrstuvwxyz0123456789+/=-_');
  const secrets = [12, 20, 41, 150, 700, 2500, 24, 30].map(
    (length, seed) =>
      `Zq7${fc.sample(fc.string({ unit, minLength: length, maxLength: length }), { seed, numRuns: 1, unbiased: true })[0]}`,
  );
  const [inRoute, cookie, saved, stored, bearer, key, inDotenv, inShell] = secrets;
  const spellings = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret),
    btoa(secret),
    btoa(`u:${secret}`).slice(4),
    secret.slice(2),
  ]);
  const logs = (texts) => `<h1>Hi</h1><script>for (const text of ${JSON.stringify(texts)}) {
    console.error('x '.repeat(text.length % 300) + text); fetch('/gone/' + text + '?q=' + text); setTimeout(() => { throw new Error(text) }) }
    alert('x'.repeat(85) + ${JSON.stringify(texts[0])})</script>`;
  await using app = serveApp({
    '/': 'Up',
    '/page': (_, url) => logs(spellings.slice(url.searchParams.get('n') * 5).slice(0, 5)),
  });
  const posted = [];
  await using hook = serveApp({ '*': async (request) => posted.push(await request.text()) && 'ok' });
  await using mailbox = await startMailbox();
  await using project = new Project({
    appUrl: app.url,
    driver: 'direct',
    settle: 100,
    headers: {
      Authorization: `Bearer ${bearer}`,
      Cookie: `theme=dark; sid=${cookie}`,
      'X-Key': ` ${key} `,
      'X-Preview': inRoute,
    },
    auth: { storageState: { main: 'session.json' } },
    notifications: { ...mailbox.notifications, webhookUrl: hook.url },
    routes: { main: secrets.map((_, index) => `/page?n=${index}&t=${encodeURIComponent(inRoute)}`) },
  });
  const localStorage = [{ name: 'auth', value: JSON.stringify({ token: stored }) }];
  const cookies = [{ name: 'session', value: saved, domain: '127.0.0.1' }];
  project.write('session.json', JSON.stringify({ cookies, origins: [{ origin: app.url, localStorage }] }));
  // The config uses neither of these.
  project.write('.env.production', `STRIPE_SECRET_KEY=${inDotenv}`);
  const { output } = await project.start([], { env: { DEPLOY_TOKEN: inShell } }).done;

  const files = [...new Bun.Glob('**/*.{json,jsonl,log,txt,xml,html}').scanSync(project.path('.runner'))];
  const texts = [
    output,
    ...posted,
    ...mailbox.mails.map(({ text, html }) => text + html),
    ...files.map((file) => project.read(`.runner/${file}`)),
  ];
  const everything = texts.join('\n');
  const pieces = spellings.flatMap((text) => text.match(/.{10}/g));
  expect([
    project.summary.routesFailed,
    posted.length > 1,
    pieces.filter((piece) => everything.includes(piece)),
  ]).toEqual([8, true, []]);
});

test('a misspelt limit keeps a dismissal from holding, and a key of the team does not', async () => {
  await using project = inProcess(
    await puppetProject({ routes: { main: ['/a'] } }, (spawn) => audits(spawn, { errors: ['Broken'] })),
  );
  await project.run();
  const runWith = (keys) => {
    project.write(
      'runner.known.json',
      JSON.stringify({ findings: [{ id: project.summary.findings[0].id, reason: 'Later', ...keys }] }),
    );
    return project.run();
  };
  expect(await runWith({ route: '/b' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"route", so it is ignored'),
  });
  expect(await runWith({ expires: '2020-01-01' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean "until"'),
  });
  expect((await runWith({ ticket: 'SHOP-7', notes: 'Ask again' })).code).toBe(0);
});

test.each([0, 1])('line %i of the journal can be damaged, and the finished results stay', async (line) => {
  await using project = inProcess(
    await puppetProject({ routes }, (spawn, route) => {
      if (route === '/p2') project.write('.runner/.stop', '');
      return audits(spawn);
    }),
  );
  await project.run();
  project.write('.runner/events.jsonl', project.read('.runner/events.jsonl').split('\n').with(line, '{"ty').join('\n'));
  expect([(await project.run()).code, project.tried, project.summary.routesPassed]).toEqual([0, numbered(4), 4]);
});

test('a sweep whose state folder is deleted halts at once', async () => {
  await using app = serveApp({
    '*'(_, { pathname }) {
      if (pathname === '/p2') rmSync(project.path('.runner'), { recursive: true });
      return '<h1>Hi</h1>';
    },
  });
  await using project = new Project({ appUrl: app.url, driver: 'direct', workers: 1, routes });
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining('has been deleted') });
  expect(app.hits).not.toContain('/p3');
});

test('shards with other settings, or a damaged plan, are not merged', async () => {
  await using project = inProcess(await puppetProject({ routes }));
  const shard = async (folder, index, config) => {
    project.configure({ routes, ...config });
    await project.run('--shard', `${index}/2`);
    renameSync(project.path('.runner'), project.path(folder));
  };
  await shard('one', 1);
  await shard('checks', 2, { pageChecks: { status: false } });
  await shard('sections', 2, { routes: { ...routes, more: ['/p1'] } });
  await shard('plan', 2);
  project.write('plan/events.jsonl', project.read('plan/events.jsonl').replace('"planned"', '"plan'));
  for (const [folder, words] of Object.entries({
    checks: 'pageChecks (',
    sections: 'sections (main more',
    plan: 'The plan in',
  })) {
    expect(await project.run('merge', 'one', folder)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(words),
    });
  }
});

test("a page's message is no command to CI", async () => {
  const errors = ['::add-mask::shop', '##[error]Fake'];
  await using project = inProcess(
    await puppetProject({ routes: { main: ['/a'] } }, (spawn) => audits(spawn, { errors })),
  );
  const outputs = [await project.run(), await project.run('report', '--format', 'json')].map(({ output }) => output);
  expect(outputs.join('\n')).not.toMatch(/^\s*::|##\[/m);
  expect(JSON.parse(outputs[1]).results['/a'].errors).toEqual(errors);
});
