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

const gitea = [
  regression(
    'error screen',
    '/boss/shop/commits/branch/main',
    'a template error ends the page',
    fill(
      '.page-content > .ui.container',
      '<pre>Render failed, failed to render template: repo/commits, error: template error: repo/commits_list:14:22 : executing "repo/commits_list" at &lt;.Author.Name&gt;: nil pointer evaluating *user.User.Name</pre>',
    ),
  ),
  regression(
    'soft not-found',
    '/boss/shop/wiki/Home',
    "the app's 404 page comes with 200, in Japanese",
    serveInstead('/boss/shop/nothing'),
    replaceText(/Page Not Found/g, 'ページが見つかりません'),
    replaceText(
      /The page you are trying to reach.*?view it\./s,
      'アクセスしようとしたページは存在しないか、閲覧が許可されていません。',
    ),
  ),
  regression(
    'bad value',
    '/explore/users',
    'users joined on undefined',
    replaceText(/<absolute-date.*?<\/absolute-date>/g, 'undefined'),
  ),
  regression(
    'endless loading',
    '/-/admin/orgs',
    'the table says "Loading…" for ever',
    fill('.attached.table.segment', '<p style="padding:48px;text-align:center">Loading…</p>'),
  ),
  regression(
    'lazy broken image',
    '/boss/shop',
    'a picture at the end of a long README is missing',
    append(
      '#readme .markup',
      `${'<p>Run the shop, and open it in a browser.</p>'.repeat(120)}<img loading="lazy" alt="The till" src="/boss/shop/media/branch/main/till.png">`,
    ),
  ),
  regression('emptied list', '/explore/repos', 'no repository is listed', fill('.page-content .flex-list', '')),
  regression('lost form', '/boss/shop/issues/1', 'the comment form is gone', remove('.timeline-item.comment.form')),
  regression(
    'broken control',
    '/user/settings/keys',
    '"Add Key" empties the content',
    setAttribute('#add-ssh-button', 'onclick', "document.querySelector('.page-content').replaceChildren()"),
  ),

  harmless(
    '/boss/shop/wiki/Home',
    'the manual gains a section on errors',
    append(
      '.wiki-content-main',
      '<h2>Error 500</h2><p>If you see "Internal Server Error", or a price of <code>NaN</code>, tell the team.</p><p>Mails may use <code>{{ order.total }}</code>.</p>',
    ),
  ),
  harmless(
    '/boss/shop/releases',
    'release notes name the bugs that were fixed',
    fill(
      '.release-entry .render-content',
      '<ul><li>Fixed the cart showing [object Object] for gift cards</li><li>Orders no longer show Invalid Date in Safari</li></ul>',
    ),
  ),
  harmless(
    '/-/admin/orgs',
    'a new column',
    append('.admin-setting-content thead tr', '<th>Plan</th>'),
    append('.admin-setting-content tbody tr', '<td>Free</td>'),
  ),
  harmless(
    '/boss/shop/labels',
    'one label fewer',
    remove('.issue-label-list > li:first-child'),
    replaceText('3 labels', '2 labels'),
  ),
];

const django = [
  regression(
    'error screen',
    '/admin/redirects/redirect/1/change/',
    'a Python traceback is the content',
    fill(
      '#content',
      `<pre>Traceback (most recent call last):
  File "/srv/shop/admin.py", line 41, in get_form
    site = request.site
AttributeError: 'WSGIRequest' object has no attribute 'site'</pre>`,
    ),
  ),
  regression(
    'soft forbidden',
    '/admin/',
    'the user has lost every permission',
    fill('#content-main', '<p>You don’t have permission to view or edit anything.</p>'),
  ),
  regression(
    'raw template',
    '/admin/auth/user/3/delete/',
    'the question is a template',
    fill(
      '#content > p',
      '{% blocktranslate %}Are you sure you want to delete the {{ object_name }} “{{ escaped_object }}”?{% endblocktranslate %}',
    ),
  ),
  regression(
    'covered page',
    '/admin/sites/site/',
    'the side bar spreads over the page',
    addStyle(
      '#nav-sidebar { position: fixed; inset: 0; z-index: 99; margin: 0; max-height: none; background: #fff } #nav-sidebar > * { display: none }',
    ),
  ),
  regression(
    'broken image',
    '/admin/auth/user/',
    'the icons are cut short',
    asset('/static/admin/img/icon-no.svg', (image) => image.slice(0, 40)),
  ),
  regression('lost field', '/admin/flatpages/flatpage/add/', 'the content field is gone', remove('.field-content')),
  regression(
    'lost navigation',
    '/admin/flatpages/flatpage/',
    'the side bar is gone',
    remove('#nav-sidebar'),
    remove('#toggle-nav-sidebar'),
  ),
  regression(
    'script error',
    '/admin/auth/group/add/',
    'a script that another needs is left out',
    remove('script[src$="SelectBox.js"]'),
  ),

  harmless(
    '/admin/auth/user/2/history/',
    'a history entry names a bad value',
    replaceText('Changed First name.', 'Changed First name, which the import had left undefined.'),
  ),
  harmless(
    '/admin/',
    'other recent actions',
    fill(
      '#recent-actions-module .actionlist',
      '<li class="addlink"><a href="/admin/auth/group/1/change/">Editors</a><br><span class="mini quiet">Group</span></li>',
    ),
  ),
  harmless(
    '/admin/password_change/',
    'a warning about maintenance',
    edit('#content', (content) =>
      content.before(
        '<ul class="messagelist"><li class="warning" role="alert">The site will be unavailable on Sunday from 02:00 to 03:00.</li></ul>',
        { html: true },
      ),
    ),
  ),
  withControls(
    harmless(
      '/admin/auth/group/',
      'a button that opens a help dialog',
      prepend(
        '#content-main',
        '<button type="button" class="button" onclick="this.nextElementSibling.showModal()">Help</button><dialog><p>A group gives its members permissions.</p><form method="dialog"><button>Close</button></form></dialog>',
      ),
    ),
  ),
];

const temporal = [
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
];

export const heldOut = { gitea, django, temporal };
