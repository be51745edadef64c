import { expect, test } from 'bun:test';
import { starterChecks } from '../../src/init/starter-checks.ts';

const page = (route, heading, more = {}) => ({
  route,
  status: 200,
  content: { headings: [{ selector: 'h1', text: heading }], lines: [] },
  ...more,
});

test('a route that redirects gets no checks, since the panel would never run them', () => {
  const pages = [page('/orders', 'Orders'), page('/old-orders', 'Orders', { redirectsTo: '/orders' })];
  expect(starterChecks(pages, []).map(({ route }) => route)).toEqual(['/orders']);
});
