import { expect, test } from 'bun:test';
import { prove } from '../../src/flows/proof/prove.ts';
import { html, serveApp } from '../rig/app.ts';
import { flowBrowser } from '../rig/flow-context.ts';

test('an expectation that fails only because the app went down during a trial is not proved', async () => {
  let loads = 0;
  const page = '<h1>Orders</h1><button>Filter</button>';
  await using app = serveApp({ '/orders': () => (++loads === 1 ? page : html('Away', { status: 503 })) });
  await using browser = flowBrowser(app.url);
  const steps = [{ goto: '/orders' }, { click: { text: 'Filter' } }, { expect: 'text', value: 'Orders', timeout: 100 }];

  await expect(prove(browser.contextOf('filter'), { steps, afterwards: [] })).rejects.toMatchObject({
    outcome: { kind: 'incident', cause: 'backend-down' },
  });
});
