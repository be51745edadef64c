import { HOME, ORDER } from '../apps/temporal.ts';
import { addStyle, answerWith, append, delay, editJson, stall, whenDrawn } from '../plants.ts';
import { harmless, regression } from './case.ts';

const COOKIE_BAR = `<section aria-label="Cookies" style="position:fixed;inset:auto 0 0;z-index:99;padding:24px;background:#223;color:#fff">
  This site uses cookies. <button>Accept</button> <button>Decline</button></section>`;

export const temporal = [
  regression(
    'error screen',
    `${HOME}/batch-operations`,
    'an error boundary shows a stack trace',
    whenDrawn('main:has(table)', (main) => {
      main.innerHTML = `<div style="padding:32px"><h1>Unexpected Application Error!</h1><pre>TypeError: Cannot read properties of undefined (reading 'map')
    at Table (/_app/immutable/nodes/14.js:1:2041)
    at update (/_app/immutable/chunks/runtime.js:2:877)</pre></div>`;
    }),
  ),
  regression(
    'soft not-found',
    `${HOME}/archival`,
    'the router has lost the route, in Spanish',
    whenDrawn('main:has(h1)', (main) => {
      main.innerHTML =
        '<div style="padding:96px;text-align:center"><h1>Página no encontrada</h1><a href="/">Volver al inicio</a></div>';
    }),
  ),
  regression(
    'bad value',
    `${ORDER}/memo`,
    'the size of the history is NaN',
    whenDrawn('main dt', (value) => {
      if (value.textContent.includes('Bytes')) value.textContent = 'NaN Bytes';
    }),
  ),
  regression(
    'bad value',
    `${HOME}/schedules`,
    'the heading counts undefined schedules',
    whenDrawn('main:has(tbody a) h1', (heading) => {
      heading.textContent = 'undefined Schedules';
    }),
  ),
  regression(
    'endless loading',
    `${ORDER}/search-attributes`,
    'the workflow never arrives',
    stall('/workflows/order-1?'),
  ),
  regression(
    'empty frame',
    '/import/events',
    'the route draws nothing',
    whenDrawn('main:has(h1)', (main) => main.replaceChildren()),
  ),
  regression(
    'lost styles',
    `${HOME}/workflows/start-workflow`,
    'no stylesheet is applied',
    whenDrawn('link[rel=stylesheet]', (link) => link.setAttribute('media', 'print')),
  ),
  regression(
    'covered page',
    '/namespaces/billing',
    'the splash screen stays',
    append('body', '<div style="position:fixed;inset:0;z-index:9999;background:#fff"></div>'),
  ),
  regression(
    'emptied list',
    `${HOME}/workflows`,
    'the API lists no workflows',
    editJson('/workflows?', (data) => {
      data.executions = [];
    }),
  ),
  regression(
    'emptied list',
    '/nexus',
    'the API renamed its list of endpoints',
    editJson('/nexus/endpoints', (data) => {
      data.items = data.endpoints;
      data.endpoints = [];
    }),
  ),
  regression(
    'lost field',
    `${HOME}/schedules/create`,
    'the task queue field is gone',
    whenDrawn('div:has(> label[for=taskQueue])', (field) => field.remove()),
  ),
  regression(
    'lost button',
    `${HOME}/schedules/nightly`,
    '"Pause" and its menu are gone',
    whenDrawn('main div:has(> button[id^=schedule-actions])', (buttons) => buttons.remove()),
  ),
  regression(
    'broken control',
    '/nexus/create',
    '"Preview" throws',
    whenDrawn('[role=tablist] button:last-child', (button) => {
      button.addEventListener('click', () => globalThis.markdown.render());
    }),
  ),
  regression(
    'failed request',
    `${ORDER}/history`,
    'the history answers 500',
    answerWith('/order-1/history', '{"message":"database is locked"}', { status: 500 }),
  ),
  regression(
    'soft not-found',
    `${ORDER}/memo`,
    'the route shows a 404 screen',
    whenDrawn('main:has(h1)', (main) => {
      main.innerHTML =
        '<section style="padding:96px;text-align:center"><h1 style="font-size:96px">404</h1><p>Uh oh. There is nothing here.</p></section>';
    }),
  ),
  regression(
    'bad value',
    `${ORDER}/relationships`,
    'the workflow type is an object',
    editJson('/workflows/order-1?', (data) => {
      data.workflowExecutionInfo.type.name = { value: 'ShipOrder' };
    }),
  ),
  regression('endless loading', `${HOME}/schedules/nightly`, 'the schedule never arrives', stall('/schedules/nightly')),
  regression(
    'empty frame',
    '/namespaces/billing',
    'a fade-in never starts',
    whenDrawn('main', (main) => main.style.setProperty('opacity', '0')),
  ),
  regression(
    'lost column',
    `${HOME}/schedules`,
    'the column of ids is gone',
    whenDrawn('main table:has(tbody a)', () => {
      document.head.insertAdjacentHTML('beforeend', '<style>main tr > :nth-child(2) { display: none }</style>');
    }),
  ),
  regression(
    'broken control',
    `${HOME}/workflows/start-workflow`,
    '"Random UUID" fails with a rejection',
    whenDrawn('main button', (button) => {
      if (button.textContent.includes('UUID')) button.addEventListener('click', async () => globalThis.uuid.v4());
    }),
  ),
  regression(
    'failed request',
    '/nexus',
    'the endpoints answer 403',
    answerWith('/nexus/endpoints', '{"message":"Request unauthorized."}', { status: 403 }),
  ),
  regression(
    'raw template',
    `${HOME}/archival`,
    "the heading's variable is not filled in",
    whenDrawn('main h1', (heading) => {
      heading.textContent = 'Namespace {{namespace}} is currently not enabled for archival.';
    }),
  ),
  regression(
    'raw template',
    '/import/events',
    "the page's translations are missing, and their keys show",
    whenDrawn('main :is(h1, h2, h3)', (heading) => {
      heading.textContent =
        heading.tagName === 'H1' ? 'events.import-event-history' : 'events.event-history-expected-formats';
    }),
  ),
  regression(
    'broken control',
    `${HOME}/workflows/start-workflow`,
    '"More options" trips the error boundary',
    whenDrawn('main button[data-variant=ghost]', (button) => {
      button.addEventListener('click', () => {
        if (!button.textContent.includes('More options')) return;
        button.closest('main').innerHTML =
          '<div role="alert" style="padding:48px"><h2>This section failed to load</h2><p>Reload the page, or try again later.</p></div>';
      });
    }),
  ),
  regression(
    'empty frame',
    `${ORDER}/search-attributes`,
    'the content collapses to no height',
    addStyle(
      'main > div { height: 0 !important; min-height: 0 !important; padding: 0 !important; overflow: hidden !important }',
    ),
  ),
  regression(
    'covered page',
    `${HOME}/workflows/start-workflow`,
    'the side bar grows over the whole window',
    addStyle(
      'nav[data-testid=navigation-header] { position: fixed !important; inset: 0; z-index: 60; width: 100vw !important; max-width: none !important }',
    ),
  ),

  harmless(
    `${HOME}/workflows`,
    'workflows named after errors',
    editJson('/workflows?', ({ executions }) => {
      executions[0].type.name = 'RetryNotFound';
      executions[0].execution.workflowId = 'fix-NaN-totals';
      executions[1].status = 'WORKFLOW_EXECUTION_STATUS_FAILED';
    }),
  ),
  harmless(
    `${HOME}/schedules`,
    'one schedule fewer',
    editJson('/schedules?', (data) => data.schedules.pop()),
    editJson('/schedule-count', (data) => {
      data.count = '1';
    }),
  ),
  harmless(
    '/nexus',
    'the endpoints are in another order',
    editJson('/nexus/endpoints', (data) => data.endpoints.reverse()),
  ),
  harmless(`${HOME}/schedules/nightly`, 'a slow answer', delay(2500, '/schedules/nightly')),
  harmless(
    `${ORDER}/memo`,
    'a memo holds an error message',
    editJson('/workflows/order-1?', (data) => {
      data.workflowExecutionInfo.memo.fields.customer.data = btoa('"TypeError: price is undefined, got NaN"');
    }),
  ),
  harmless(
    `${ORDER}/history`,
    'other counts and dates',
    editJson('/workflows/order-1?', ({ workflowExecutionInfo }) => {
      workflowExecutionInfo.startTime = '2021-03-04T05:06:07Z';
      workflowExecutionInfo.historySizeBytes = '48213';
      workflowExecutionInfo.historyLength = '41';
    }),
  ),
  harmless('/namespaces', 'a cookie bar', append('body', COOKIE_BAR)),
  harmless(
    '/nexus/create',
    'round corners and a new typeface',
    addStyle('main * { font-family: serif !important; border-radius: 10px !important }'),
  ),
  harmless(`${HOME}/workflows`, 'a slow list', delay(3000, '/workflows?')),
  harmless(
    '/namespaces',
    'a new namespace',
    editJson('/api/v1/namespaces', ({ namespaces }) => {
      namespaces?.push({ ...namespaces[0], namespaceInfo: { ...namespaces[0].namespaceInfo, name: 'error-reports' } });
    }),
  ),
  harmless(
    `${HOME}/batch-operations`,
    'an empty table gets its first row',
    editJson('/batch-operations', (data) => {
      data.operationInfo = [
        {
          jobId: 'refunds',
          state: 'BATCH_OPERATION_STATE_COMPLETED',
          startTime: '2024-05-01T10:00:00Z',
          closeTime: '2024-05-01T10:02:00Z',
        },
      ];
    }),
  ),
  harmless(
    '/import/events',
    'a splash screen that goes',
    append(
      'body',
      '<div id="splash" style="position:fixed;inset:0;z-index:99;display:grid;place-items:center;background:#fff">Loading…</div>',
    ),
    whenDrawn('main h1', () => {
      setTimeout(() => document.getElementById('splash')?.remove(), 800);
    }),
  ),
  harmless(
    `${ORDER}/history`,
    'the reason for the termination quotes an error',
    editJson('/order-1/history', ({ history }) => {
      for (const { workflowExecutionTerminatedEventAttributes: ending } of history.events) {
        if (ending) ending.reason = 'The carrier answered 503 Service Unavailable: something went wrong';
      }
    }),
  ),
  harmless(
    '/namespaces/billing',
    'the namespace gets a description, an owner and a longer retention',
    editJson('/api/v1/namespaces/billing', ({ namespaceInfo, config }) => {
      // The request for the search attributes matches too.
      if (!namespaceInfo) return;
      namespaceInfo.description = 'Retries failed payments';
      namespaceInfo.ownerEmail = 'nan.li@example.test';
      config.workflowExecutionRetentionTtl = '2592000s';
    }),
  ),
  harmless(
    `${HOME}/schedules`,
    'a schedule is paused, and another has a new name',
    editJson('/schedules?', ({ schedules }) => {
      schedules[0].info.paused = true;
      schedules[1].scheduleId = 'purge-null-rows';
    }),
  ),
  harmless(
    '/nexus',
    'many more endpoints',
    editJson('/nexus/endpoints', ({ endpoints }) => {
      for (const name of ['refunds', 'invoices', 'loading-bay', 'not-found-mailer', 'tax', 'stock', 'returns']) {
        endpoints.push({ ...endpoints[0], id: crypto.randomUUID(), spec: { ...endpoints[0].spec, name } });
      }
    }),
  ),
  harmless(`${ORDER}/relationships`, 'the workflow arrives slowly', delay(2000, '/workflows/order-1?')),
  harmless(
    '/import/events',
    'a toast announces a new version',
    append(
      'body',
      '<div role="status" style="position:fixed;right:24px;bottom:24px;z-index:50;padding:16px;background:#223;color:#fff">A new version is available. Reload when you are ready.</div>',
    ),
  ),
  harmless(
    `${HOME}/workflows`,
    'newer workflows, some of which failed or timed out',
    editJson('/workflows?', ({ executions }) => {
      for (const [name, status] of [
        ['NotifyAccessDenied', 'COMPLETED'],
        ['ReportServerError', 'FAILED'],
        ['LoadingDockSync', 'TIMED_OUT'],
      ]) {
        executions.unshift({
          ...executions[0],
          execution: { workflowId: `${name}-404`, runId: crypto.randomUUID() },
          type: { name },
          status: `WORKFLOW_EXECUTION_STATUS_${status}`,
        });
      }
    }),
    editJson('/workflow-count?query=GROUP', (data) => {
      data.count = '6';
      for (const status of ['Completed', 'Failed', 'TimedOut']) {
        data.groups.push({
          count: '1',
          groupValues: [{ ...data.groups[0].groupValues[0], data: btoa(`"${status}"`) }],
        });
      }
    }),
  ),
  harmless(
    `${ORDER}/memo`,
    'the memo gains a mail template and an empty value',
    editJson('/workflows/order-1?', ({ workflowExecutionInfo: { memo } }) => {
      memo.fields.subject = { ...memo.fields.customer, data: btoa('"Your order {{orderId}} has shipped"') };
      memo.fields.coupon = { ...memo.fields.customer, data: btoa('null') };
    }),
  ),
  harmless(
    '/nexus',
    'the endpoints come slowly, and were edited lately',
    delay(2200, '/nexus/endpoints'),
    editJson('/nexus/endpoints', ({ endpoints }) => {
      for (const endpoint of endpoints) endpoint.lastModifiedTime = new Date().toISOString();
    }),
  ),
  harmless(
    `${HOME}/schedules/nightly`,
    "the schedule's note quotes an outage, and its input holds a template",
    editJson('/schedules/nightly', ({ schedule }) => {
      schedule.state.notes = 'Moved to midnight, since the bank answers 502 Bad Gateway during its backup.';
      schedule.action.startWorkflow.input.payloads[0].data = btoa('{"subject":"Report for {{date}}","limit":null}');
    }),
  ),
  harmless(
    '/nexus',
    'only one endpoint is left, and it has a new name',
    editJson('/nexus/endpoints', ({ endpoints }) => {
      endpoints.splice(1);
      endpoints[0].spec.name = 'forbidden-goods';
    }),
  ),
  harmless(
    `${ORDER}/relationships`,
    'the workflow has failed, and is named after the faults that it handles',
    editJson('/workflows/order-1?', ({ workflowExecutionInfo }) => {
      workflowExecutionInfo.status = 'WORKFLOW_EXECUTION_STATUS_FAILED';
      workflowExecutionInfo.type.name = 'HandleUnexpectedError';
    }),
  ),
];
