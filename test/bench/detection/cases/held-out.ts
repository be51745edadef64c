// A third of the cases. They show how the checks do on faults that they were not tuned on, so do not read this file,
// or its results, while you tune.
import { HOME, ORDER } from '../apps/temporal.ts';
import {
  addStyle,
  answerWith,
  append,
  asset,
  delay,
  edit,
  editJson,
  fill,
  prepend,
  remove,
  replaceText,
  serveInstead,
  setAttribute,
  stall,
  whenDrawn,
} from '../plants.ts';
import { harmless, regression, withControls } from './case.ts';

const CHANGELOG = ['Orders', 'Payments', 'Stock', 'Returns', 'Invoices', 'Gift cards']
  .map(
    (area) =>
      `<h3>${area}</h3><ul>${Array.from({ length: 22 }, (_, row) => `<li>${area}: merged change ${row + 101}</li>`).join('')}</ul>`,
  )
  .join('');

const gitea = [
  regression(
    'error screen',
    '/boss/shop/branches',
    "git's failure is shown in place of the branches",
    fill(
      '.page-content > .ui.container',
      `<div class="ui negative message flash-message flash-error"><p>An error occurred: LoadBranches: exit status 128 - fatal: detected dubious ownership in repository at '/data/git/repositories/boss/shop.git'</p></div>`,
    ),
  ),
  regression('soft forbidden', '/-/admin/emails', "a sign-on gateway's refusal comes with 200", {
    change: () =>
      '<!doctype html><html lang="en"><title>Company sign-on</title><body style="font-family:sans-serif;background:#f4f5f7"><main style="width:440px;margin:120px auto;padding:32px;background:#fff"><h1>You need access</h1><p>Your account, boss@example.test, is not assigned to this application. Ask your IT team to add you.</p><a href="/">Back to your apps</a></main></body></html>',
  }),
  regression(
    'bad value',
    '/boss/shop/labels',
    'a count is formatted with the wrong Go verb',
    replaceText(/0 open issues/g, '%!d(string=0) open issues'),
  ),
  regression(
    'bad value',
    '/boss/shop/milestones',
    'the progress of an empty milestone is divided by zero',
    replaceText(/(?<=>\s*)0%/g, 'NaN%'),
  ),
  regression(
    'endless loading',
    '/-/admin',
    'the system status keeps its spinner',
    edit('[hx-get$="system_status"]', (status) =>
      status.replace('<div class="is-loading" style="height:320px"></div>', { html: true }),
    ),
    remove('.no-loading-indicator'),
  ),
  regression(
    'empty frame',
    '/user/settings/keys',
    'the pane beside the settings menu is empty',
    fill('.user-setting-content', ''),
  ),
  regression(
    'broken image',
    '/boss',
    'the profile picture points at the old storage path',
    setAttribute('#profile-avatar img', 'src', '/data/avatars/30aa926d5131e319e0cd31e70e495376'),
  ),
  regression(
    'lazy broken image',
    '/boss/shop/releases',
    'a screenshot under long release notes has lost its attachment',
    append(
      '.release-entry .render-content',
      `${CHANGELOG}<p><img loading="lazy" alt="The new checkout" width="640" height="360" src="/attachments/5d1c0a52-7be1-4f0e-9a37-0c6f2f1d8e44"></p>`,
    ),
  ),
  regression(
    'emptied list',
    '/boss/shop/issues',
    'three issues are counted, and the index finds none',
    fill(
      '#issue-list',
      '<div class="tw-text-center tw-p-8"><h3 class="tw-my-4">No results</h3><p class="tw-text-placeholder-text">Try adjusting your search filters.</p></div>',
    ),
  ),
  regression(
    'lost column',
    '/-/admin/repos',
    'the column of owners is gone',
    remove('.admin-setting-content tr > :nth-child(2)'),
  ),
  regression(
    'lost button',
    '/user/settings',
    '"Update Profile" is gone',
    remove('form[action$="/user/settings"] button.primary'),
  ),
  regression(
    'lost navigation',
    '/boss/shop/pulls',
    "the repository's tabs are gone",
    remove('.secondary-nav overflow-menu'),
  ),
  regression(
    'broken control',
    '/boss/shop/issues/1',
    '"Edit" looks for a title editor that was renamed',
    setAttribute('#issue-title-editor', 'id', 'issue-title-form'),
    append(
      'body',
      `<script>document.querySelector('#issue-title-edit-show').addEventListener('click', () => document.querySelector('#issue-title-editor').classList.remove('tw-hidden'))</script>`,
    ),
  ),

  harmless(
    '/boss/shop/wiki/Home',
    'the wiki gains the review of an outage',
    append(
      '.wiki-content-main',
      `<h2>Outage of 3 March</h2><p>For ten minutes, customers saw this at the checkout:</p><blockquote><p>502 Bad Gateway</p></blockquote><p>The log had the cause:</p><pre><code>panic: runtime error: invalid memory address or nil pointer dereference

goroutine 41 [running]:
main.total(0x0)
	/srv/shop/cart.go:88 +0x1c</code></pre><p>We rolled back, and added a test.</p>`,
    ),
  ),
  harmless(
    '/boss/shop/pulls',
    'a pull request is named after the fault that it fixes',
    replaceText(/Add a cart/g, 'Stop the receipt printing {{ order.id }} and undefined'),
  ),
  harmless(
    '/explore/users',
    'new people, and one with a full name',
    replaceText(/>lin</g, '>null-pointer<'),
    replaceText(/>dev</g, '>Nan Goldberg<'),
    replaceText(/date="\d{4}-\d\d/g, 'date="2022-06'),
  ),
];

const django = [
  regression('error screen', '/admin/auth/group/', "the WSGI server's last-resort message comes with 200", {
    change: () =>
      new Response('A server error occurred.  Please contact the administrator.', {
        headers: { 'content-type': 'text/plain' },
      }),
  }),
  regression(
    'soft not-found',
    '/admin/redirects/redirect/1/change/',
    'the index is shown, and says that the record does not exist',
    serveInstead('/admin/'),
    edit('#content', (content) =>
      content.before(
        '<ul class="messagelist"><li class="warning">Redirect with ID “1” doesn’t exist. Perhaps it was deleted?</li></ul>',
        { html: true },
      ),
    ),
  ),
  regression(
    'bad value',
    '/admin/sites/site/',
    'a related manager is printed in place of the names',
    fill(
      'td.field-name',
      '&lt;django.db.models.fields.related_descriptors.RelatedManager object at 0x7f3a9c1d2e50&gt;',
    ),
  ),
  regression(
    'raw template',
    '/admin/auth/user/2/password/',
    "a translation's Python placeholder is not filled in",
    fill('#content > h1', 'Change password: %(username)s'),
    replaceText('<strong>ada</strong>', '<strong>%(username)s</strong>'),
  ),
  regression(
    'lost styles',
    '/admin/redirects/redirect/add/',
    'a new content security policy refuses the stylesheets',
    prepend('head', `<meta http-equiv="Content-Security-Policy" content="style-src 'unsafe-inline'">`),
  ),
  regression(
    'covered page',
    '/admin/flatpages/flatpage/',
    'a consent frame draws nothing, and hides the page',
    append(
      'body',
      '<iframe title="Privacy choices" src="about:blank" style="position:fixed;top:0;left:0;width:100%;height:100%;border:0;z-index:2147483647;background:#f8f8f8"></iframe>',
    ),
  ),
  regression('lost form', '/admin/auth/user/', 'the search form is gone', remove('#toolbar')),
  regression(
    'lost field',
    '/admin/auth/user/2/change/',
    'the email address is left out of its fieldset',
    remove('.form-row.field-email'),
  ),
  regression('lost heading', '/admin/auth/user/add/', 'the title block is empty', remove('#content > h1')),
  regression(
    'script error',
    '/admin/flatpages/flatpage/add/',
    'jQuery is deferred, and runs after the scripts that need it',
    setAttribute('script[src$="jquery.min.js"]', 'defer', ''),
  ),
  regression(
    'failed request',
    '/admin/auth/group/1/change/',
    'the catalogue of translations answers 500',
    asset('/admin/jsi18n/', () => new Response('Server Error (500)', { status: 500 })),
  ),
  regression(
    'broken control',
    '/admin/auth/group/add/',
    '"Choose all permissions" calls a method that was renamed',
    asset('/static/admin/js/SelectBox.js', (script) => script.replace('move_all:', 'moveAll:')),
  ),

  harmless(
    '/admin/redirects/redirect/',
    'redirects for addresses that a bug once made',
    replaceText(/\/old-about\//g, '/products/undefined/'),
    replaceText(/\/old-prices\//g, '/orders/NaN/'),
    replaceText(/\/old-terms\//g, '/403-forbidden/'),
  ),
  harmless(
    '/admin/flatpages/flatpage/1/change/',
    "the shop's own not-found page is being edited",
    replaceText(/\/about\//g, '/not-found/'),
    replaceText(/\bAbout\b/g, 'Sorry, page not found'),
    fill('textarea', '&lt;h1&gt;404&lt;/h1&gt;&lt;p&gt;We could not find {{ request_path }}.&lt;/p&gt;'),
  ),
  withControls(
    harmless(
      '/admin/auth/',
      'a new panel has a quota bar, and a button that unfolds its details',
      append(
        '#content-main',
        `<div class="module"><h2>Seats</h2><p>13 of 20 seats are in use.</p><div role="progressbar" aria-label="Seats in use" aria-valuemin="0" aria-valuemax="20" aria-valuenow="13" style="height:10px;background:linear-gradient(90deg,#417690 65%,#ddd 0)"></div><p><button type="button" class="button" onclick="this.parentNode.nextElementSibling.toggleAttribute('hidden')">Details</button></p><p hidden>Failed sign-ins this week: 0. Invitations pending: 2.</p></div>`,
      ),
    ),
  ),
];

const temporal = [
  regression(
    'error screen',
    `${HOME}/archival`,
    "SvelteKit's default error page replaces the route",
    whenDrawn('main:has(h1)', (main) => {
      main.innerHTML = '<div style="padding:32px"><h1>500</h1><p>Internal Error</p></div>';
    }),
  ),
  regression(
    'soft not-found',
    `${ORDER}/search-attributes`,
    'the tab says that it could not find the workflow',
    whenDrawn('main:has(dl)', (main) => {
      main.innerHTML =
        '<div style="padding:96px;text-align:center"><h2>We couldn’t find that workflow</h2><p>It may have been moved, or it is past its retention period.</p><a href="/">Back to workflows</a></div>';
    }),
  ),
  regression(
    'soft forbidden',
    `${HOME}/batch-operations`,
    'a role check turns an administrator away',
    whenDrawn('main table', (table) => {
      table.style.display = 'none';
      table.insertAdjacentHTML(
        'afterend',
        '<div role="alert" style="padding:64px;text-align:center"><h3>Insufficient privileges</h3><p>Your role does not allow you to view batch operations in this namespace.</p></div>',
      );
    }),
  ),
  regression(
    'bad value',
    '/namespaces/billing',
    "the API sends the namespace's owner as a record",
    editJson('/api/v1/namespaces/billing', ({ namespaceInfo }) => {
      if (namespaceInfo) namespaceInfo.ownerEmail = { address: 'ada@example.test' };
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
  regression('endless loading', `${HOME}/schedules`, 'the list of schedules never arrives', stall('/schedules?')),
  regression(
    'emptied list',
    `${ORDER}/history`,
    'three events are counted, and the history lists none',
    whenDrawn('main tbody tr:has(a)', (row) => row.remove()),
  ),
  regression(
    'lost column',
    `${HOME}/workflows`,
    'the column of statuses is gone',
    whenDrawn('main table:has(tbody a)', () => {
      document.head.insertAdjacentHTML('beforeend', '<style>main tr > :nth-child(3) { display: none }</style>');
    }),
  ),
  regression(
    'lost field',
    '/nexus/create',
    "the endpoint's name cannot be entered",
    whenDrawn('main div:has(> label[for=name])', (field) => field.remove()),
  ),
  regression(
    'covered page',
    `${HOME}/schedules/create`,
    "a closed drawer's blurred backdrop stays",
    append(
      'body',
      '<div aria-hidden="true" style="position:fixed;inset:0;z-index:60;background:#0f172a88;backdrop-filter:blur(8px)"></div>',
    ),
    addStyle('body { overflow: hidden }'),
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
    'failed request',
    `${HOME}/schedules/nightly`,
    'the gateway times out on the schedule',
    answerWith('/schedules/nightly', 'upstream request timeout', { status: 504 }),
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
];

export const heldOut = { gitea, django, temporal };
