// Flows on both versions, in a real browser.
import { expect, test } from 'bun:test';
import { account, serveApp } from '../rig/app.ts';
import { newBankData, serveBank } from '../rig/bank-app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const PAY = `
as: clerk
steps:
  - goto: /pay
  - fill: { label: Note }
    value: "{unique}"
  - click: { role: button, name: Pay }
  - expect: text
    value: "{unique}"
`;
const AND_ARCHIVE = `${PAY}  - click: { role: button, name: Archive }
  - expect: text
    value: Archived
`;
const RESET = `bun -e "await fetch(process.env.APP_URL + '/reset')"`;

async function compare(base, head, flows, { resetData = RESET } = {}) {
  const routes = { clerk: ['/balances', '/payments', '/payees'] };
  const config = { appUrl: head.url, driver: 'direct', routes, auth: { logins: { clerk: account('clerk') } } };
  await using project = inProcess(new Project(resetData ? { ...config, resetData } : config));
  for (const [name, text] of Object.entries(flows))
    project.write(`flows/${name}.flow.${text.startsWith('#') ? 'md' : 'yaml'}`, text);
  const flags = Object.keys(flows).flatMap((name) => ['--flow', name]);
  const { code } = await project.run('compare', '--base-url', base.url, ...flags);
  const summary = JSON.parse(project.read('.runner/compare/summary.json'));
  const results = { ...summary.results, ...summary.flows };
  const errorsOf = (name) =>
    summary.findings.filter(({ severity, routes }) => severity === 'error' && routes.includes(name));
  return { code, results, errorsOf };
}

test('side effects that the flow does not check are found, with the fewest steps, also on a shared database', async () => {
  const data = newBankData();
  await using base = serveBank(data);
  await using head = serveBank(data, 'reversed', 'stale total', 'lost payees');
  const { code, errorsOf } = await compare(base, head, { pay: AND_ARCHIVE });

  const on = (path) => errorsOf('pay').find(({ message }) => message.startsWith(`On ${path},`));
  expect(code).toBe(1);
  expect(on('/balances').message).toMatch(/after the flow pay.*70\.00.*130\.00/);
  expect(on('/balances').difference.steps).toEqual([
    'Sign in as clerk.',
    'Go to /pay.',
    expect.stringMatching(/^Fill the field "Note" with "[a-z]{8}"\.$/),
    'Click the button "Pay".',
    'Open /balances',
  ]);
  expect(on('/balances').attachments).toHaveLength(2);
  expect(on('/payments').message).toMatch(/35\.00.*5\.00/);
  expect(on('/payees').difference.steps.slice(-2)).toEqual(['Click the button "Archive".', 'Open /payees']);
  expect({ ...data, sessions: [] }).toEqual({ ...newBankData(), sessions: [] });
});

test('random ids, rewording and a difference that shows without the flow are not blamed on the flow', async () => {
  await using base = serveBank(newBankData());
  await using head = serveBank(newBankData(), 'wording', 'hidden account');
  const { results, errorsOf } = await compare(base, head, { pay: PAY });
  expect([results.pay.status, errorsOf('pay')]).toEqual(['passed', []]);
});

test('a step that fails only on the head is an error, and one that fails alike is only listed', async () => {
  await using base = serveBank(newBankData());
  await using head = serveBank(newBankData(), 'no archive');
  const broken = 'as: clerk\nsteps:\n  - goto: /pay\n  - expect: text\n    value: Never\n    timeout: 50\n';
  const archive = AND_ARCHIVE.replace('name: Archive }', 'name: Archive }\n    timeout: 200');
  const { results, errorsOf } = await compare(base, head, {
    archive,
    broken,
    unrecorded: '# Pay\n\n1. Pay.\n2. Expect: it is paid.\n',
  });

  expect(
    errorsOf('archive')
      .map(({ message }) => message)
      .join('\n'),
  ).toContain('at step 5 of the flow archive, the step fails');
  expect(results.broken).toMatchObject({
    status: 'passed',
    note: expect.stringContaining('Fails alike on both versions: Step 2'),
  });
  expect(results.unrecorded).toMatchObject({ status: 'skipped', reason: 'not-recorded' });
});

test('without resetData, a flow is skipped and nothing is written', async () => {
  const data = newBankData();
  await using base = serveBank(data);
  await using head = serveBank(data, 'reversed');
  const { results } = await compare(base, head, { pay: PAY }, { resetData: '' });
  expect(results.pay).toMatchObject({ status: 'skipped', errors: [expect.stringContaining('Set resetData')] });
  expect(data).toEqual(newBankData());
});

test('a flow that locks its own role out does not halt the comparison', async () => {
  await using base = serveBank(newBankData());
  await using head = serveBank(newBankData());
  const lock =
    'as: clerk\nsteps:\n  - goto: /lock\n  - click: { role: button, name: Lock }\n  - expect: text\n    value: Locked\n';
  const { code, results } = await compare(base, head, { lock, pay: PAY });
  expect([code, results.pay.status]).toEqual([0, 'passed']);
  expect(results.lock.note).toContain('Not done on both versions: Open /');
});

test('after a flow, a page with the same HTML as before is rendered again only if its scripts differ', async () => {
  const serve = (isHead) => {
    const app = { count: 0, rendersAfterWrite: [] };
    const draw = (what, factor) =>
      `fetch('/count').then((got) => got.json()).then((count) => (total.textContent = count * ${factor} + ' ${what}'))`;
    const script = (source) =>
      new Response(source, { headers: { 'content-type': 'text/javascript', 'cache-control': 'no-store' } });
    const served = serveApp({
      '/reset': () => `${Object.assign(app, { count: 0 }).count}`,
      '/count': () => Response.json(app.count),
      '/boxes.js': () => script(`total.textContent = ${app.count} * ${isHead ? 7 : 5} + ' boxes'`),
      '*'({ method, headers }, { pathname }) {
        if (method === 'POST') app.count++;
        if (app.count > 0 && headers.get('sec-fetch-dest') === 'document') app.rendersAfterWrite.push(pathname);
        const main = {
          '/': '<form method="post"><button>Add</button></form>',
          '/boxes': '<span id="total"></span><script src="/boxes.js"></script>',
          '/crates': `<span id="total">0 crates</span>${isHead ? `<script>${draw('crates', 3)}</script>` : ''}`,
        };
        return `<nav><a href="/">${isHead ? 'Start' : 'Home'}</a></nav><main><h1>Shop</h1><p>${main[pathname] ?? 'About us'}</p></main>`;
      },
    });
    return { ...served, app };
  };
  await using base = serve(false);
  await using head = serve(true);
  const routes = { main: ['/', '/about', '/boxes', '/crates'] };
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', routes, resetData: RESET }));
  project.write(
    'flows/add.flow.yaml',
    'steps:\n  - goto: /\n  - click: { text: Add }\n  - { expect: text, value: Shop }\n',
  );
  await project.run(
    'compare',
    '--base-url',
    base.url,
    '--flow',
    'add',
    ...routes.main.slice(1).flatMap((route) => ['--route', route]),
  );

  const { findings } = JSON.parse(project.read('.runner/compare/summary.json'));
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ message }) => message);
  expect(errors.sort()).toEqual([
    expect.stringMatching(/^On \/boxes, after the flow add/),
    expect.stringMatching(/^On \/crates, after the flow add/),
  ]);
  expect(head.app.rendersAfterWrite).toContain('/boxes');
  expect(head.app.rendersAfterWrite).not.toContain('/about');
});
