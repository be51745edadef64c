// The other tests mean something only if the stand-in's own check can fail.
import { expect, test } from 'bun:test';
import { connectTo } from '../rig/github/connect.ts';
import { faults, serveGitHub } from '../rig/github/server.ts';

const ISSUES = '/repos/acme/shop/issues';

test.each([
  ['an unknown operation', 'GET /repos/acme/shop/tickets', {}, 'no such operation'],
  ['an unknown parameter', `GET ${ISSUES}`, { status: 'all' }, 'no parameter status'],
  ['a wrong parameter', `GET ${ISSUES}`, { state: 'any' }, 'state must be equal to one of'],
  ['a missing field', `POST ${ISSUES}`, { body: 'Text' }, "required property 'title'"],
  ['an unknown field', `POST ${ISSUES}`, { title: 'A', text: 'B' }, 'body has no field text'],
])('a request with %s fails the test', async (_, route, params, problem) => {
  const standIn = serveGitHub();
  await (await connectTo(standIn)).api.request(route, params).catch(() => {});
  await expect(standIn[Symbol.asyncDispose]()).rejects.toThrow(problem);
});

test.each([
  ['a wrong type', () => ({ status: 200, body: { title: 12 } }), 'answer/title must be string'],
  ['an unknown field', () => ({ status: 200, body: { headline: 'A' } }), 'answer has no field headline'],
  ['an unknown status', faults.error(418), 'never answers 418'],
])('an answer with %s fails the test', async (_, fault, problem) => {
  const standIn = serveGitHub();
  standIn.failNext('issues/get', fault);
  await (await connectTo(standIn)).api.request(`GET ${ISSUES}/1`).catch(() => {});
  await expect(standIn[Symbol.asyncDispose]()).rejects.toThrow(problem);
});

test('it refuses a body that is too long, and a large diff in one piece', async () => {
  await using standIn = serveGitHub();
  standIn.addPull({ files: Array.from({ length: 301 }, (_, index) => ({ filename: `${index}.ts` })) });
  const { api, repository } = await connectTo(standIn);
  await expect(api.issues.create({ ...repository, title: 'A', body: 'x'.repeat(65_537) })).rejects.toThrow('too long');
  await expect(api.pulls.get({ ...repository, pull_number: 1, mediaType: { format: 'diff' } })).rejects.toThrow('406');
});
