import { expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { findSettings } from '../../src/github/settings.ts';
import { Project } from '../rig/project.ts';

/** `gh` is a script that is signed in to `hosts`. Nothing here sends a request. */
async function settingsWith({ remotes = {}, hosts = [], env = {} }) {
  await using project = new Project();
  const git = (...args) => Bun.spawnSync(['git', ...args], { cwd: project.dir, env: project.env });
  git('init');
  for (const [name, url] of Object.entries(remotes)) git('remote', 'add', name, url);
  const cases = hosts.map((host) => `"auth token --hostname ${host}") echo gh-${host};;`).join(' ');
  writeFileSync(project.path('.bin/gh'), `#!/bin/sh\ncase "$*" in ${cases} *) exit 1;; esac\n`);
  const signal = new AbortController().signal;
  return await findSettings({ projectDir: project.dir, env: { ...project.env, ...env }, signal });
}

test.each([
  ['git@github.com:acme/shop.js.git', 'github.com', 'https://api.github.com'],
  ['https://github.com/acme/shop.js', 'github.com', 'https://api.github.com'],
  ['https://me:pass@GitHub.com/acme/shop.js.git/', 'github.com', 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/acme/shop.js.git', 'github.com', 'https://api.github.com'],
  ['ssh://git@git.acme.test:2222/acme/shop.js', 'git.acme.test', 'https://git.acme.test/api/v3'],
  ['https://git.acme.test:8443/acme/shop.js', 'git.acme.test:8443', 'https://git.acme.test:8443/api/v3'],
  ['acme@acme.ghe.com:acme/shop.js.git', 'acme.ghe.com', 'https://api.acme.ghe.com'],
])('the remote %s names the repository and the host', async (origin, host, apiUrl) => {
  const settings = await settingsWith({ remotes: { fork: 'git@github.com:me/other', origin }, hosts: [host] });
  expect(settings).toEqual({ apiUrl, owner: 'acme', repo: 'shop.js', token: `gh-${host}` });
});

test('the variables outrank the remote and gh', async () => {
  const env = { GITHUB_TOKEN: 'given\n', GITHUB_REPOSITORY: 'a/b', GITHUB_API_URL: 'https://git.acme.test/api/v3/' };
  expect(await settingsWith({ remotes: { origin: 'git@github.com:c/d' }, hosts: ['git.acme.test'], env })).toEqual({
    ...{ apiUrl: 'https://git.acme.test/api/v3', owner: 'a', repo: 'b', token: 'given' },
  });
});

test('GITHUB_TOKEN is not used for a host that only the remote names', async () => {
  const settings = settingsWith({ remotes: { origin: 'git@gitlab.test:a/b' }, env: { GITHUB_TOKEN: 'given' } });
  await expect(settings).rejects.toThrow('Set GITHUB_TOKEN and GITHUB_API_URL=https://gitlab.test/api/v3');
});

test.each([
  [{}, 'no git remote. Set GITHUB_REPOSITORY'],
  [{ remotes: { origin: 'https://me:hunter2@host.test/a/b/c' } }, 'origin is not a repository on GitHub'],
  [{ env: { GITHUB_REPOSITORY: 'shop' } }, 'owner/name'],
  [{ env: { GITHUB_REPOSITORY: 'a/b', GITHUB_API_URL: 'git.acme.test' } }, 'GITHUB_API_URL must be an address'],
  [{ env: { GITHUB_REPOSITORY: 'a/b' } }, 'no token for github.com. Set GITHUB_TOKEN, or run: gh auth login'],
  [{ env: { GITHUB_REPOSITORY: 'a/b', PATH: '/nowhere' } }, 'no token for github.com'],
  [{ env: { GITHUB_REPOSITORY: 'a/b', GITHUB_TOKEN: 'hunter2\nmore' } }, 'Copy it again'],
])('%j is explained', async (given, words) => {
  const error = await settingsWith(given).catch((error) => error);
  expect(error).toMatchObject({ name: 'SetupError', message: expect.stringContaining(words) });
  expect(error.message).not.toContain('hunter2');
});
