import {
  addStyle,
  append,
  asset,
  fill,
  prepend,
  remove,
  replaceText,
  reverseRows,
  serveInstead,
  setAttribute,
} from '../plants.ts';
import { harmless, inGroup, regression, withControls } from './case.ts';

const CONTENT = '.page-content > .ui.container';

const COOKIE_DIALOG = `<div style="position:fixed;inset:0;z-index:999;background:#0008;display:grid;place-items:center">
  <div role="dialog" aria-modal="true" aria-label="Cookies" class="ui segment" style="width:420px">
    <h3>We use cookies</h3><p>They keep you signed in, and help us to improve the site.</p>
    <button class="ui primary button">Accept all</button><button class="ui button">Only the needed ones</button>
  </div></div>`;

const RELEASE_NOTES = ['Cart', 'Checkout', 'Search', 'Accounts', 'Shipping', 'Mail', 'Reports', 'Themes']
  .map((area) => `<h3>${area}</h3><ul>${`<li>${area} now works on small screens.</li>`.repeat(28)}</ul>`)
  .join('');

/** Nine plain faults, all of which must be caught. */
const BASIC = [
  regression(
    'failed request',
    '/explore/repos',
    'a stylesheet answers 404',
    asset('/assets/css/index.css', () => new Response('Not found', { status: 404 })),
  ),
  regression(
    'script error',
    '/boss/shop',
    'a script throws on load',
    asset('/assets/js/index.js', (script) => `window.config.features.start();${script}`),
  ),
  regression('lost styles', '/boss/shop/issues', 'the stylesheet links are dropped', remove('link[rel=stylesheet]')),
  regression('emptied list', '/-/admin/users', 'the table of users is empty', fill('.admin-setting-content tbody', '')),
  regression('bad value', '/-/admin/repos', 'the heading reads "Total: NaN"', replaceText(/Total: \d+/, 'Total: NaN')),
  regression(
    'error screen',
    '/boss/shop/pulls',
    'the content is replaced by "Something went wrong"',
    fill('.page-content', '<div class="ui container"><h2>Something went wrong</h2></div>'),
  ),
  regression(
    'endless loading',
    '/boss/shop/milestones',
    'a spinner never ends',
    fill(CONTENT, '<div class="is-loading" style="height:240px"></div>'),
  ),
  regression(
    'empty frame',
    '/boss/shop/releases',
    'the content is gone, and the menu stays',
    fill('.page-content', ''),
  ),
  regression(
    'broken control',
    '/boss/shop/labels',
    '"New Label" throws',
    setAttribute('button.new-label', 'onclick', 'event.stopImmediatePropagation(); window.labelEditor.open()'),
  ),
];

export const gitea = [
  ...inGroup('basic', BASIC),
  regression(
    'soft not-found',
    '/boss/shop/issues/1',
    "the app's 404 page comes with 200",
    serveInstead('/boss/shop/issues/999'),
  ),
  regression(
    'soft forbidden',
    '/-/admin/orgs',
    'access is refused in French',
    fill(
      '.admin-setting-content',
      "<h2>Accès refusé</h2><p>Vous n'avez pas l'autorisation de consulter cette page.</p>",
    ),
  ),
  regression(
    'raw template',
    '/boss',
    'the name is a Go template',
    fill('.profile-avatar-name .username', '{{.ContextUser.Name}}'),
  ),
  regression(
    'covered page',
    '/user/settings',
    "a closed dialog's dimmer stays",
    append('body', '<div style="position:fixed;inset:0;z-index:1000;background:#000b"></div>'),
  ),
  regression(
    'broken image',
    '/explore/users',
    'the avatars are served a web page',
    setAttribute('.flex-list img.avatar', 'src', '/explore/organizations'),
  ),
  regression(
    'lost column',
    '/-/admin/emails',
    'the column of addresses is gone',
    remove('.admin-setting-content tr > :nth-child(3)'),
  ),
  regression(
    'lost field',
    '/user/settings/account',
    'the field for the current password is gone',
    remove('#old_password'),
    remove('label[for=old_password]'),
  ),
  regression('lost navigation', '/boss/shop/branches', 'the top bar is gone', remove('#navbar')),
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
  regression(
    'raw template',
    '/-/admin/users',
    "a translation's placeholder is left in the heading",
    replaceText(/Total: \d+/, 'Total: %{count}'),
  ),
  regression(
    'bad value',
    '/boss/shop/labels',
    'a count is formatted with the wrong Go verb',
    replaceText(/0 open issues/g, '%!d(string=0) open issues'),
  ),
  regression(
    'raw template',
    '/boss/shop/pulls',
    "a translation's arguments are not filled in",
    fill('#issue-list .flex-item-body', '#4 opened %[1]s by %[3]s'),
  ),
  regression(
    'lost button',
    '/user/settings/keys',
    'the button that adds a GPG key is gone, and its twin for SSH stays',
    remove('button[data-panel="#add-gpg-key-panel"].show-panel'),
  ),

  harmless(
    '/boss/shop/issues',
    'issue titles name errors',
    replaceText(/Cart total is wrong/g, 'Cart shows Total: NaN'),
    replaceText(/Sign-in is slow/g, '404 Not Found after sign-in'),
    replaceText(/Add coupons/g, 'Coupon is undefined'),
  ),
  harmless(
    '/boss/shop/issues/1',
    'an issue quotes a stack trace',
    fill(
      '.comment-body .render-content',
      `<p>Something went wrong at the till:</p><pre><code>TypeError: cart.items is undefined
    at total (cart.js:12:9)
    at render (app.js:40:3)</code></pre>`,
    ),
  ),
  harmless('/-/admin/users', 'the rows are in another order', reverseRows()),
  harmless(
    '/-/admin/repos',
    'the count and the dates changed',
    replaceText(/Total: \d+/, 'Total: 1,204'),
    replaceText(/date="\d{4}/g, 'date="2019'),
  ),
  harmless('/explore/repos', 'a cookie dialog', append('body', COOKIE_DIALOG)),
  harmless(
    '/boss/shop',
    'a new colour and typeface',
    addStyle(':root:root { --color-primary: #b0306a; --color-nav-bg: #fde8f0 } body * { font-family: serif }'),
  ),
  harmless(
    '/boss/shop/milestones',
    'other milestones',
    replaceText(/Spring/g, 'Checkout redesign'),
    replaceText(/Summer/g, 'Mobile app'),
  ),
  withControls(
    harmless(
      '/boss/shop/wiki/Home',
      'a notice with a button that closes it',
      prepend(
        CONTENT,
        '<div class="ui info message">The wiki has a new editor. <button class="ui tiny button" onclick="this.parentNode.remove()">Got it</button></div>',
      ),
    ),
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
  harmless(
    '/boss/shop/commits/branch/main',
    'a commit message names a crash',
    replaceText(/Initial commit/g, 'Fix "Uncaught TypeError: total is not a function" when the price is null'),
  ),
  harmless(
    '/explore/repos',
    'descriptions of repositories about error pages and templates',
    replaceText('Our blog', 'Custom 403 Forbidden and 502 Bad Gateway pages for nginx'),
    replaceText('Our handbook', 'Fills in {{name}} placeholders in our mails'),
  ),
  harmless(
    '/boss/shop/wiki/Troubleshooting',
    'the manual gains a table of messages',
    append(
      '.wiki-content-main',
      '<h2>Messages at the till</h2><table><thead><tr><th>Message</th><th>What to do</th></tr></thead><tbody><tr><td>Access denied</td><td>Ask a manager for the cashier role.</td></tr><tr><td>Loading…</td><td>Check the cable if it stays for a minute.</td></tr><tr><td>Service Unavailable</td><td>Take cash until the bank is back.</td></tr></tbody></table>',
    ),
  ),
  harmless(
    '/boss/shop/milestones',
    'the milestones have made progress',
    replaceText(/(?<=>\s*)0%/g, '67%'),
    setAttribute('.milestone-list progress', 'value', '67'),
  ),
  harmless(
    '/boss/shop',
    'a long README ends with a lazy picture that loads',
    append(
      '#readme .markup',
      `${RELEASE_NOTES}<img loading="lazy" width="160" alt="Hosted with Gitea" src="/assets/img/logo.png">`,
    ),
  ),
  withControls(
    harmless(
      '/explore/users',
      'a button unfolds tips for searching',
      prepend(
        '.page-content > .ui.container',
        `<button type="button" class="ui small button tw-mb-2" aria-expanded="false" onclick="this.ariaExpanded = this.nextElementSibling.toggleAttribute('hidden') ? 'false' : 'true'">Search tips</button><p hidden>If a user is not found, try a part of the name.</p>`,
      ),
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
  harmless(
    '/boss/shop/issues/1',
    'an issue has an error for its title, and quotes what the customer saw',
    replaceText(/Cart total is wrong/g, '500 Internal Server Error'),
    fill(
      '.comment-body .render-content',
      '<p>A customer sent us this from the checkout:</p><blockquote><p>Oops! Something went wrong. Please try again later.</p></blockquote><table><thead><tr><th>Field</th><th>Expected</th><th>Seen</th></tr></thead><tbody><tr><td>Total</td><td>12.50</td><td>NaN</td></tr></tbody></table>',
    ),
  ),
  harmless(
    '/boss/shop',
    'the README documents the templates of the mails',
    append(
      '#readme .markup',
      '<h2>Mail templates</h2><p>Put {{ .Customer.Name }} where the name belongs. A field that the order lacks prints as &lt;no value&gt;.</p><pre><code>{{ range .Items }}{{ .Title }}: {{ .Price }}{{ end }}</code></pre>',
    ),
  ),
  harmless(
    '/boss/shop/labels',
    'the labels were renamed after kinds of fault',
    replaceText(/(?<=>\s*)bug(?=\s*<)/g, 'undefined behaviour'),
    replaceText(/(?<=>\s*)design(?=\s*<)/g, 'permission denied'),
    replaceText(/(?<=>\s*)question(?=\s*<)/g, 'stuck loading'),
  ),
  harmless(
    '/boss',
    'the profile gains a biography that jokes about errors',
    prepend(
      '#profile-avatar-card .extra.content > ul',
      '<li>Error 404: biography not found. I turn [object Object] into receipts.</li>',
    ),
  ),
];
