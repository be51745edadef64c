import { expect, test } from 'bun:test';
import { connectTo } from '../rig/github/connect.ts';
import { faults, serveGitHub } from '../rig/github/server.ts';
import { until } from '../rig/project.ts';

const setupError = (words) => ({ name: 'SetupError', message: expect.stringMatching(words) });

test('a bad token and an unknown repository are explained, and not tried again', async () => {
  await using standIn = serveGitHub();
  await expect(connectTo(standIn, { token: 'old' })).rejects.toMatchObject(setupError(/has expired. Renew/));
  await expect(connectTo(standIn, { repo: 'shoe' })).rejects.toMatchObject(setupError(/no repository acme\/shoe/));
  expect(standIn.requests).toHaveLength(2);
});

test('the token does not show, even if the server repeats it', async () => {
  await using standIn = serveGitHub();
  standIn.failNext('repos/get', faults.error(403, `No use for ${standIn.env.GITHUB_TOKEN}`));
  const error = await connectTo(standIn).catch((error) => error);
  expect(error.message).toContain('No use for [secret]');
  expect(Bun.inspect(error)).not.toContain(standIn.env.GITHUB_TOKEN);
});

test('a primary rate limit is waited out', async () => {
  await using standIn = serveGitHub();
  standIn.failNext('repos/get', faults.primaryLimit(0));
  const startedAt = Date.now();
  expect((await connectTo(standIn)).said).toEqual([expect.stringContaining('rate limit is reached. Trying again in')]);
  expect(Date.now() - startedAt).toBeGreaterThan(990);
});

test('a secondary limit is waited out for as long as GitHub says, else for longer each time', async () => {
  await using standIn = serveGitHub();
  standIn.failNext(
    'repos/get',
    faults.secondaryLimit(),
    faults.secondaryLimit(undefined, 429),
    faults.secondaryLimit(0),
  );
  expect((await connectTo(standIn)).said.map((line) => line.match(/\d+ ms/)[0])).toEqual(['5 ms', '10 ms', '0 ms']);
});

test.each([faults.primaryLimit(1800), faults.secondaryLimit(1800)])('a late reset is not waited for', async (fault) => {
  await using standIn = serveGitHub();
  standIn.failNext('repos/get', fault);
  await expect(connectTo(standIn)).rejects.toMatchObject(setupError(/holds for another (29|30) min.*Try again then/));
});

test('an error, silence and half an answer are tried again', async () => {
  await using standIn = serveGitHub();
  standIn.failNext('repos/get', faults.error(503), faults.silence(), faults.cutOff());
  const github = await connectTo(standIn, { timing: { deadlineMs: 500 } });
  expect(github.name).toBe('acme/shop');
  expect(github.said).toEqual([
    'GitHub answered 503. Trying again in 1 ms.',
    'GitHub did not answer. Trying again in 2 ms.',
    'GitHub did not answer. Trying again in 4 ms.',
  ]);
});

test.each([
  [faults.error(), /answered 502.*Try again later/],
  [faults.cutOff(), /There was no response from http:\/\/127.*GITHUB_API_URL/],
  [faults.secondaryLimit(), /rate limit holds/],
])('it gives up after four tries', async (fault, words) => {
  await using standIn = serveGitHub();
  standIn.failNext('repos/get', ...Array(5).fill(fault));
  await expect(connectTo(standIn)).rejects.toMatchObject(setupError(words));
  expect(standIn.requests).toHaveLength(4);
});

test.each([faults.silence(), faults.secondaryLimit(200)])('the signal ends a request and a pause', async (fault) => {
  await using standIn = serveGitHub();
  standIn.failNext('repos/get', fault);
  const interrupt = new AbortController();
  const connecting = connectTo(standIn, { signal: interrupt.signal }).catch((error) => error);
  await until(() => standIn.requests.length > 0);
  interrupt.abort();
  expect((await connecting).name).toBe('AbortError');
});
