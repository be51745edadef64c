import { expect, test } from 'bun:test';
import { serveApp } from '../rig/app.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

test('a finding is filed once, with its steps, and pings nobody', async () => {
  await using app = serveApp({ '/cart': '<h1>Cart</h1><script>throw new Error("Ask @octocat, fixes #12")</script>' });
  await using github = serveGitHub();
  await using project = inProcess(new Project({ appUrl: app.url, driver: 'direct', routes: { shop: ['/cart'] } }));
  const issue = (ids, env = github.env) => project.start(['issue', ...ids], { env }).done;
  await project.run();
  const [{ id }] = project.summary.findings;

  expect(await issue([id, 'nothing'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no finding nothing'),
  });
  expect(await issue([id], { ...github.env, GITHUB_TOKEN: '' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no token'),
  });
  expect(github.requests).toEqual([]);

  expect(await issue([id, `[${id}]`])).toMatchObject({ code: 0, output: `[${id}] Filed: ${github.url}/issues/1\n` });
  const [{ title, body }] = github.issues;
  expect(title.replaceAll('\u200b', '')).toEndWith('Ask @octocat, fixes #12 (/cart)');
  expect(title + body.replace(/```.*?```/gs, '')).not.toMatch(/@octocat|#12/);
  for (const part of ['1. Open http', 'runs with no uncaught error', '- Routes: /cart', `--finding ${id}`]) {
    expect(body).toContain(part);
  }

  github.issues[0].state = 'closed';
  expect((await issue([id], github.envAs('maintainer'))).stdout).toContain('Already filed, and closed');
  expect(github.issues).toHaveLength(1);
});
