import { expect, test } from 'bun:test';
import { createTransport } from 'nodemailer';
import { freePort, redirect, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const FLOW = `
steps:
  - remember: members
    pattern: "We have {members} members"
  - fill: { field: email }
    value: "{unique}@example.com"
  - submit: { field: email }
  - mail: { to: "{unique}@example.com", subject: Confirm }
  - click: { role: link, name: Confirm }
  - expect: change
    of: members
    target: { css: p }
    by: 1
    timeout: 300
`;

/** A club that counts a member once the mailed link has been followed. */
function serveClub(port, { counts = 1, fee = '12.00' } = {}) {
  const transport = createTransport({ host: '127.0.0.1', port });
  let members = 1200;
  return serveApp({
    '/': () => `<h1>Club</h1><p>We have ${members.toLocaleString('en')} members</p>
      <form method="post" action="/join"><input name="email" aria-label="Email"><button>Join</button></form>`,
    async '/join'(request, { origin }) {
      const html = `<p>Your fee is ${fee}.</p><a href="${origin}/confirm?token=${crypto.randomUUID()}">Confirm</a>`;
      const to = (await request.formData()).get('email');
      await transport.sendMail({ from: 'club@example.com', to, subject: 'Confirm your address', html });
      return redirect('/');
    },
    '/confirm'() {
      members += counts;
      return redirect('/');
    },
    '/reset'() {
      members = 1200;
      return 'Done';
    },
  });
}

test('a sweep takes the mail, and fails the flow if the count moves wrongly', async () => {
  const port = await freePort();
  await using healthy = serveClub(port);
  await using broken = serveClub(port, { counts: 2 });
  await using project = new Project({ appUrl: healthy.url, driver: 'direct', inbox: { port } });
  project.write('flows/join.flow.yaml', FLOW);
  expect((await project.run()).code).toBe(0);

  project.configure({ appUrl: broken.url, driver: 'direct', inbox: { port } });
  expect((await project.run('--fresh')).code).toBe(1);
  expect(project.summary.flows.join.errors[0]).toContain('1 higher than the remembered members, but it changed by 2');
});

test("a comparison reads each version's own mail, and finds only what differs in it", async () => {
  const port = await freePort();
  await using base = serveClub(port);
  await using head = serveClub(port, { fee: '21.00' });
  const resetData = `bun -e "await fetch(process.env.APP_URL + '/reset')"`;
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', inbox: { port }, resetData }));
  project.write('flows/join.flow.yaml', FLOW);
  await project.run('compare', '--base-url', base.url);
  const { findings } = JSON.parse(project.read('.runner/compare/summary.json'));
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/in the mail at step 5 .*12\.00.*21\.00/),
  ]);
});
