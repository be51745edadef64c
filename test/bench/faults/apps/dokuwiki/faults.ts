import type { Page } from 'playwright-core';
import type { Case } from '../../app.ts';
import { clickAndLoad, open, submit, textOf } from '../reading.ts';

const RECENT = '/doku.php?id=start&do=recent';
const USERS = '/doku.php?id=start&do=admin&page=usermanager';
const USER_MANAGER = 'lib/plugins/usermanager/admin.php';

async function addUser(page: Page, repeatedPassword: string): Promise<string> {
  const fields = {
    '#add_userid': 'abe',
    '#add_userpass': 'abe-pass-1',
    '#add_userpass2': repeatedPassword,
    '#add_username': 'Abe Stone',
    '#add_usermail': 'abe@lakeside.test',
    '#add_usergroups': 'user,sales',
  };
  await submit(page, fields, '[name="fn[add]"]');
  return textOf('tr.user_info')(page);
}

const withoutWrite: Omit<Case, 'kind'>[] = [
  {
    id: 'recent-changes-show-restricted-pages',
    what: 'Recent changes lists restricted pages to people who may not read them.',
    needs: 'page',
    edits: [
      { file: 'inc/changelog.php', find: "$recent['perms'] < AUTH_READ", replace: "$recent['perms'] < AUTH_NONE" },
    ],
    shows: { path: RECENT, read: textOf('#dw__recent li') },
  },
  {
    id: 'dates-in-utc',
    what: "Times are shown in UTC, not in the wiki's time zone.",
    needs: 'page',
    edits: [
      { file: 'inc/common.php', find: 'return strftime($format, $dt);', replace: 'return gmstrftime($format, $dt);' },
    ],
    shows: { path: '/doku.php?id=start', read: textOf('.docInfo') },
  },
  {
    id: 'summary-not-escaped',
    what: 'A tag in an edit summary is treated as markup, so part of the summary disappears.',
    needs: 'page',
    edits: [{ file: 'inc/ChangeLog/RevisionInfo.php', find: "hsc($this->val('sum'))", replace: "$this->val('sum')" }],
    shows: { path: '/doku.php?id=start&do=revisions', read: textOf('.sum') },
  },
  {
    id: 'numbered-lists-lose-numbers',
    what: 'Numbered lists in articles are shown with bullets.',
    needs: 'page',
    edits: [
      {
        file: 'inc/Parsing/Handler/Lists.php',
        find: "substr($match, -1) == '*'",
        replace: "substr($match, -1) != '#'",
      },
    ],
    shows: { path: '/doku.php?id=handbook:onboarding', read: textOf('.page ol') },
  },
  {
    id: 'old-revision-shows-current-text',
    what: 'An old revision of a page shows the current text.',
    needs: 'linked page',
    edits: [
      { file: 'inc/Ui/PageView.php', find: 'p_wiki_xhtml($ID, $REV, true,', replace: "p_wiki_xhtml($ID, '', true," },
    ],
    shows: {
      path: '/doku.php?id=start&do=revisions',
      async read(page) {
        await clickAndLoad(page, '#page__revisions a.wikilink1[href*="rev="]');
        return textOf('.page p')(page);
      },
    },
  },
  {
    id: 'history-icon-leads-nowhere',
    what: 'In recent changes, the history icon of a page leads to "Action unknown".',
    needs: 'following a link',
    edits: [{ file: 'inc/ChangeLog/RevisionInfo.php', find: "['do'=>'revisions']", replace: "['do'=>'history']" }],
    shows: {
      path: RECENT,
      async read(page) {
        await clickAndLoad(page, 'a.revisions_link:not([href*="do=media"])');
        return textOf('.page h1, div.error')(page);
      },
    },
  },
  {
    id: 'media-filter-ignored',
    what: 'Choosing "Media files" in recent changes lists pages too.',
    needs: 'control',
    edits: [
      {
        file: 'inc/Ui/Recent.php',
        find: "$this->show_changes == 'mediafiles'",
        replace: "$this->show_changes == 'media'",
      },
    ],
    shows: {
      path: RECENT,
      async read(page) {
        await Promise.all([page.waitForEvent('load'), page.selectOption('[name=show_changes]', 'mediafiles')]);
        return textOf('#dw__recent li')(page);
      },
    },
  },
  {
    id: 'no-suggestions-while-typing',
    what: 'The search box no longer suggests pages while one types.',
    needs: 'control',
    edits: [{ file: 'lib/scripts/qsearch.js', find: 'q: encodeURI(value)', replace: 'query: encodeURI(value)' }],
    shows: {
      path: '/doku.php?id=start',
      async read(page) {
        await Promise.all([page.waitForResponse(/ajax\.php/), page.locator('#qsearch__in').pressSequentially('blend')]);
        await page.locator('#dw__search:not(.searching)').waitFor();
        return textOf('#qsearch__out li')(page);
      },
    },
  },
  {
    id: 'search-matches-only-start-of-name',
    what: 'A search finds a page name only if its full name starts with the word.',
    needs: 'search',
    edits: [
      {
        file: 'inc/fulltext.php',
        find: 'noNSorNS($p_id), $cleaned) !== false',
        replace: 'noNSorNS($p_id), $cleaned) === 0',
      },
    ],
    shows: {
      path: '/doku.php?id=start',
      async read(page) {
        await submit(page, { '#qsearch__in': 'espresso' }, '#dw__search button');
        return textOf('.search_quickresult li')(page);
      },
    },
  },
  {
    id: 'user-manager-open-to-all',
    what: 'Someone who is no administrator can open the user manager.',
    needs: 'second role',
    edits: [
      {
        file: USER_MANAGER,
        find: 'return parent::isAccessibleByCurrentUser();',
        replace: "return !empty($_SERVER['REMOTE_USER']);",
      },
    ],
    shows: { as: 'writer', path: USERS, read: textOf('.page h1') },
  },
];

const afterWrite: Omit<Case, 'kind'>[] = [
  {
    id: 'summary-not-saved',
    what: 'The summary of an edit is not saved.',
    needs: 'submit',
    edits: [{ file: 'inc/Action/Save.php', find: 'true), $SUM, $INPUT', replace: "true), $INPUT->str('sum'), $INPUT" }],
    shows: {
      as: 'writer',
      path: '/doku.php?id=cafe:menu&do=edit',
      async read(page) {
        await submit(page, { '#wiki__text': 'Tea and cake.', '#edit__summary': 'Shorten' }, '#edbtn__save');
        await open(page, '/doku.php?id=cafe:menu&do=revisions');
        return textOf('.sum')(page);
      },
    },
  },
  {
    id: 'section-edit-drops-the-rest',
    what: 'Saving one section deletes the sections below it.',
    needs: 'submit',
    edits: [
      { file: 'inc/Ui/Editor.php', find: "setHiddenField('suffix', $SUF)", replace: "setHiddenField('postfix', $SUF)" },
    ],
    shows: {
      as: 'writer',
      path: '/doku.php?id=cafe:till',
      async read(page) {
        await clickAndLoad(page, '.editbutton_section button');
        await submit(page, { '#wiki__text': '====== Till ======\nCount it twice.' }, '#edbtn__save');
        return textOf('.page h2')(page);
      },
    },
  },
  {
    id: 'new-user-loses-groups',
    what: 'A new user gets only the default group, whatever was entered.',
    needs: 'submit',
    edits: [
      {
        file: USER_MANAGER,
        find: "'create', array($user, $pass, $name, $mail, $grps))",
        replace: "'create', array($user, $pass, $name, $mail))",
      },
    ],
    shows: { as: 'admin', path: USERS, read: (page) => addUser(page, 'abe-pass-1') },
  },
  {
    id: 'profile-address-not-saved',
    what: 'A new e-mail address in the profile is confirmed, but not saved.',
    needs: 'submit',
    edits: [
      {
        file: 'inc/auth.php',
        find: "if(!$auth->canDo('modMail')) unset(",
        replace: "if($auth->canDo('modMail')) unset(",
      },
    ],
    shows: {
      as: 'writer',
      path: '/doku.php?id=start&do=profile',
      async read(page) {
        const fields = { '[name=email]': 'wendy@lakeside.test', '#dw__register [name=oldpass]': 'writer-pass-1' };
        await submit(page, fields, '#dw__register [type=submit]');
        await open(page, '/doku.php?id=start&do=profile');
        return page.inputValue('[name=email]');
      },
    },
  },
  {
    id: 'subscribing-crashes',
    what: 'Subscribing to a page ends in a server error.',
    needs: 'submit',
    edits: [{ file: 'inc/Action/Subscribe.php', find: '$subManager->add(', replace: '$subManager->subscribe(' }],
    shows: {
      as: 'writer',
      path: '/doku.php?id=cafe:events&do=subscribe',
      async read(page) {
        await clickAndLoad(page, '[name="do[subscribe]"]');
        return textOf('div.success')(page);
      },
    },
  },
  {
    id: 'deleting-a-user-deletes-others',
    what: 'Deleting a user also deletes those whose login starts with the same letters.',
    needs: 'delete',
    edits: [
      {
        file: 'lib/plugins/authplain/auth.php',
        find: "join('|', $deleted).'):/';",
        replace: "join('|', $deleted).')/';",
      },
    ],
    shows: {
      as: 'admin',
      path: USERS,
      async read(page) {
        page.once('dialog', (dialog) => dialog.accept());
        await page.check('[name="delete[ana]"]');
        await clickAndLoad(page, '#usrmgr__del');
        await open(page, USERS);
        return textOf('tr.user_info')(page);
      },
    },
  },
  {
    id: 'deleted-file-stays',
    what: 'Deleting a media file reports success, but the file stays.',
    needs: 'delete',
    edits: [
      {
        file: 'inc/media.php',
        find: "$data['unl'] = @unlink($file);",
        replace: "$data['unl'] = @copy($file, mediaFN($id, $old));",
      },
    ],
    shows: {
      as: 'admin',
      path: '/doku.php?id=start&do=media&image=opening_hours.txt',
      async read(page) {
        page.once('dialog', (dialog) => dialog.accept());
        await Promise.all([page.waitForResponse(/delete=|ajax\.php/), page.click('#mediamanager__btn_delete button')]);
        await open(page, '/doku.php?id=start&do=media');
        return textOf('.filelist .name')(page);
      },
    },
  },
  {
    id: 'unequal-passwords-accepted',
    what: 'A user is added although the two passwords differ.',
    needs: 'invalid input',
    edits: [
      { file: USER_MANAGER, find: 'verifyPassword($pass, $passconfirm)', replace: 'verifyPassword($pass, $pass)' },
    ],
    shows: { as: 'admin', path: USERS, read: (page) => addUser(page, 'another-pass') },
  },
];

export const faults: Case[] = [...withoutWrite, ...afterWrite].map((fault) => ({ ...fault, kind: 'fault' }));
