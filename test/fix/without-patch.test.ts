import { expect, test } from 'bun:test';
import { Halt } from '../../src/fix/context.ts';
import { verifyWithoutPatch } from '../../src/fix/proof/without-patch.ts';
import { SetupError } from '../../src/system/errors.ts';

/** `failure` is how `npm test` fails now, and `verified` the commands that have passed on this commit. */
async function verify({ failure, isSetupFault, verified, changed = [] }) {
  const fix = { verified };
  const result = await verifyWithoutPatch({
    config: { fix: { verify: 'npm test' } },
    app: { check: async () => ({ failure, isSetupFault, changed }) },
    protection: { firstProtected: async ([first]) => first },
    record: { fix, update: (fields) => Object.assign(fix, fields) },
  });
  return { result, verified: fix.verified };
}

test('a check that passes is remembered, and one that has never passed is for the patch to fix', async () => {
  expect(await verify({})).toEqual({ result: undefined, verified: ['npm test'] });
  expect(await verify({ failure: '1 test failed', verified: ['npm run lint'] })).toEqual({
    result: 'fix.verify fails: 1 test failed',
    verified: ['npm run lint'],
  });
});

test('a check that passed before and now fails is an outage', async () => {
  await expect(verify({ failure: 'No database', verified: ['npm test'] })).rejects.toBeInstanceOf(Halt);
});

test('a command that does not exist is a set-up problem', async () => {
  await expect(verify({ failure: 'npm error Missing script: "test"', isSetupFault: true })).rejects.toBeInstanceOf(
    SetupError,
  );
});

test('a check that rewrites a protected file fails', async () => {
  expect((await verify({ changed: ['test/a.test.js'] })).result).toContain('test/a.test.js, which is a protected file');
});
