import {
  addStyle,
  append,
  asset,
  delay,
  edit,
  fill,
  prepend,
  remove,
  replaceText,
  reverseRows,
  serveInstead,
  setAttribute,
} from '../plants.ts';
import { harmless, regression, withControls } from './case.ts';

const SHORT_SPINNER = `<p id="totals" role="progressbar" aria-busy="true">Loading…</p>
  <script>setTimeout(() => { totals.outerHTML = '<p>3 groups have 12 members.</p>'; }, 1200)</script>`;

export const django = [
  regression(
    'error screen',
    '/admin/auth/user/2/change/',
    "Django's traceback page comes with 200",
    serveInstead('/crash'),
  ),
  regression(
    'soft not-found',
    '/admin/auth/group/1/change/',
    'the record is missing, in German',
    fill('title', 'Seite nicht gefunden'),
    fill('#content', '<h1>Seite nicht gefunden</h1><p>Die angeforderte Seite konnte leider nicht gefunden werden.</p>'),
  ),
  regression('soft forbidden', '/admin/auth/user/add/', "Django's 403 page comes with 200", serveInstead('/forbidden')),
  regression(
    'bad value',
    '/admin/auth/user/2/history/',
    'the dates read "Invalid Date"',
    fill('#change-history tbody th', 'Invalid Date'),
  ),
  regression(
    'bad value',
    '/admin/redirects/redirect/',
    'a column reads "[object Object]"',
    fill('td.field-new_path', '[object Object]'),
  ),
  regression(
    'raw template',
    '/admin/',
    'the greeting is a template',
    fill('#user-tools strong', '{{ user.get_short_name }}'),
  ),
  regression('empty frame', '/admin/sites/site/1/change/', 'the content block is empty', fill('#content', '')),
  regression(
    'lost styles',
    '/admin/auth/',
    'the main stylesheet is empty',
    asset('/static/admin/css/base.css', () => ''),
  ),
  regression(
    'lazy broken image',
    '/admin/flatpages/flatpage/1/change/',
    'a preview far down is missing',
    append(
      '#content-main',
      '<div style="height:4000px"></div><h2>Preview</h2><img loading="lazy" src="/media/about.png" alt="Preview" width="320" height="180">',
    ),
  ),
  regression('emptied list', '/admin/auth/group/', 'the table of groups has no rows', fill('#result_list tbody', '')),
  regression(
    'lost column',
    '/admin/auth/user/',
    'the column of addresses is gone',
    remove('.column-email'),
    remove('.field-email'),
  ),
  regression('lost form', '/admin/password_change/', 'the form is gone', remove('#content-main form')),
  regression('lost button', '/admin/redirects/redirect/add/', 'the save buttons are gone', remove('.submit-row')),
  regression('lost heading', '/admin/sites/site/', 'the heading is gone', remove('#content > h1')),
  regression(
    'broken control',
    '/admin/auth/user/2/password/',
    'a button blanks the page',
    prepend(
      '#content-main',
      '<button type="button" class="button" onclick="document.body.replaceChildren()">Show the rules</button>',
    ),
  ),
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
  regression(
    'bad value',
    '/admin/auth/user/2/history/',
    'a method is printed and not called',
    replaceText(/(?<=<td>)boss(?=\s*<\/td>)/g, '&lt;bound method AbstractUser.get_full_name of &lt;User: boss&gt;&gt;'),
  ),
  regression(
    'covered page',
    '/admin/redirects/redirect/',
    'an empty dialog opens over the page',
    append(
      'body',
      '<dialog id="news" style="width:70vw;height:70vh;border:0"></dialog><script>news.showModal()</script>',
    ),
    addStyle('#news::backdrop { background: #000a }'),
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

  harmless(
    '/admin/auth/user/',
    'users whose names look like bad values',
    replaceText('>Ada<', '>Nan<'),
    replaceText('>Bo<', '>Null<'),
  ),
  harmless('/admin/redirects/redirect/', 'the rows are in another order', reverseRows()),
  harmless(
    '/admin/flatpages/flatpage/',
    'pages named after errors',
    replaceText('>About<', '>Page not found<'),
    replaceText('>/about/<', '>/404/<'),
  ),
  harmless(
    '/admin/flatpages/flatpage/1/change/',
    'a template is being edited',
    fill('textarea', 'Hello {{ user.name }}, {% if total %}you owe {{ total }}{% endif %}'),
  ),
  harmless(
    '/admin/sites/site/1/change/',
    'a new field',
    append(
      'fieldset.module',
      '<div class="form-row"><label for="owner">Owner:</label><input id="owner" name="owner" class="vTextField"></div>',
    ),
  ),
  harmless(
    '/admin/auth/group/',
    'a spinner that ends',
    edit('#content > h1', (heading) => heading.after(SHORT_SPINNER, { html: true })),
  ),
  harmless('/admin/auth/', 'a slow answer', delay(2500)),
  harmless('/admin/auth/user/2/change/', 'the user was renamed', replaceText(/\bada\b/g, 'adaeze')),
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
  harmless(
    '/admin/auth/group/',
    'groups with names that sound like faults',
    replaceText('>Editors<', '>Access denied<'),
    replaceText('>Sales<', '>Loading dock<'),
    replaceText('>Support<', '>Error triage<'),
  ),
  harmless(
    '/admin/auth/user/',
    'a message confirms a change, and most users are gone',
    remove('#result_list tbody tr:nth-child(n+4)'),
    replaceText(/13 users/g, '3 users'),
    replaceText('0 of 13', '0 of 3'),
    setAttribute('.action-counter', 'data-actions-icnt', '3'),
    edit('#content', (content) =>
      content.before('<ul class="messagelist"><li class="success">Successfully deleted 10 users.</li></ul>', {
        html: true,
      }),
    ),
  ),
  harmless(
    '/admin/flatpages/flatpage/add/',
    'help text explains the placeholders',
    append(
      '.field-content',
      '<div class="help">Write {{ site.name }} for the name of the site. A variable that is undefined is left blank.</div>',
    ),
  ),
  harmless(
    '/admin/sites/site/1/change/',
    'the site has a new name, and the header new colours',
    replaceText(/shop\.example\.test/g, 'store.example.test'),
    replaceText('value="Shop"', 'value="Store"'),
    addStyle('#header { background: #24292f } div.breadcrumbs { background: #57606a }'),
  ),
  harmless(
    '/admin/redirects/redirect/add/',
    'a slow stylesheet',
    asset('/static/admin/css/forms.css', delay(2000).change),
  ),
  harmless(
    '/admin/',
    'a new panel counts errors',
    append(
      '#content-main',
      '<div class="module"><table style="width:100%"><caption>Traffic this week</caption><tbody><tr><th>200 OK</th><td>48,211</td></tr><tr><th>404 Not Found</th><td>37</td></tr><tr><th>500 Internal Server Error</th><td>0</td></tr></tbody></table></div>',
    ),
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
  harmless(
    '/admin/',
    'the recent actions are about pages for errors',
    fill(
      '#recent-actions-module .actionlist',
      ['/403/ -- Access denied', '/500/ -- Something went wrong', '/wait/ -- Loading…']
        .map(
          (name) =>
            `<li class="changelink"><a href="/admin/flatpages/flatpage/1/change/">${name}</a><br><span class="mini quiet">Flat page</span></li>`,
        )
        .join(''),
    ),
  ),
  withControls(
    harmless(
      '/admin/sites/site/1/change/',
      'a new button checks the domain, and warns about its certificate',
      append(
        'fieldset.module',
        `<div class="form-row"><button type="button" class="button" onclick="this.nextElementSibling.hidden = false">Check domain</button><p role="alert" hidden>The domain answers with no errors. Its certificate expires in 21 days.</p></div>`,
      ),
    ),
  ),
  harmless(
    '/admin/auth/user/3/delete/',
    'another user is to be deleted, with more related records',
    replaceText(/(?<=[“>\s])bo(?=[”<\s])/g, 'nan'),
    replaceText('<li>Users: 1</li>', '<li>Users: 1</li><li>Log entries: 2</li>'),
    append(
      '#deleted-objects',
      '<li>Log entry: Added “/404/ -- Not Found”.</li><li>Log entry: Changed “Editors” — No fields changed.</li>',
    ),
  ),
  harmless(
    '/admin/auth/user/',
    'the filters are folded, and the search box has moved below the table',
    edit('#changelist-filter details', (filter) => filter.removeAttribute('open')),
    addStyle('div:has(> #toolbar) { display: flex; flex-direction: column-reverse }'),
  ),
];
