import { expect, test } from 'bun:test';
import { issueTextOf } from '../../src/report/issue-text.ts';

const results = [{ subject: { kind: 'flow', name: 'checkout' }, status: 'failed' }];
const summary = { appUrl: 'http://localhost:3000', commit: 'abc1234', results, pendingJobs: [] };
const finding = {
  ...{ message: 'Item 2 failed', check: 'flow', severity: 'error', routes: ['checkout'], roles: ['admin', 'clerk'] },
  ...{ targets: ['firefox', 'chrome, iPhone 15'], steps: ['Sign in as admin.', 'Pay.'], command: 'claude-runner -f a' },
};

test("a flow's issue names the item that failed, and where", () => {
  const failure = { check: 'flow', step: '2. Expect: the order is listed.', evidence: 'On /orders: no such row' };
  const { title, body } = issueTextOf(finding, failure, summary);
  expect(title).toBe('Item 2 failed (checkout)');
  expect(body).toContain('1. Sign in as admin.\n2. Pay.');
  expect(body).toContain('This part of the flow works: the order is listed.');
  expect(body).toContain('```text\nOn /orders: no such row\n```');
  expect(body).toContain('- Flows: checkout\n- Roles: admin, clerk\n- Targets: firefox; chrome, iPhone 15\n');
  expect(body).toContain('- Commit: abc1234');
});

test('long texts leave room for the command, and the title fits', () => {
  const routes = Array.from({ length: 5000 }, (_, index) => `/${'@a'.repeat(100)}/${index}`);
  const large = { ...finding, routes, message: '@a\n'.repeat(300) };
  const { title, body } = issueTextOf(large, { check: 'status', evidence: '界'.repeat(100_000) }, summary);
  expect(title).toMatch(/^.{100,256}$/);
  expect(title).not.toContain('@a');
  expect(body).toContain('and 4970 more');
  expect(Buffer.byteLength(body)).toBeLessThan(60_000);
});
