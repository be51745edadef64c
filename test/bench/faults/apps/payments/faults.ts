// Faults that show without a change to the data.
import type { Case } from '../../app.ts';
import { answered, byTest, feed, notifications, openRow, ROWS, textOf } from './pages.ts';

const DATABASE = 'backend/database.ts';
const UTILS = 'src/utils/transactionUtils.ts';

export const faults: Case[] = [
  {
    id: 'feed-oldest-first',
    kind: 'fault',
    what: 'The feeds begin with the oldest payment instead of the newest.',
    needs: 'page',
    edits: [{ file: DATABASE, find: '["desc"],\n    transactions.map', replace: '[],\n    transactions.map' }],
    shows: { as: 'maria', path: '/personal', read: feed },
  },
  {
    id: 'comment-count-shows-likes',
    kind: 'fault',
    what: 'In the feeds, the number of comments is the number of likes.',
    needs: 'page',
    edits: [
      {
        file: 'src/components/TransactionItem.tsx',
        find: '{transaction.comments.length}',
        replace: '{transaction.likes.length}',
      },
    ],
    shows: { as: 'maria', path: '/', read: textOf('[data-test=transaction-comment-count]') },
  },
  {
    id: 'like-names-wrong-person',
    kind: 'fault',
    what: 'A notification of a like names the reader instead of the person who liked the payment.',
    needs: 'page',
    edits: [
      { file: DATABASE, find: 'getFullNameForUser(like.userId)', replace: 'getFullNameForUser(notification.userId)' },
    ],
    shows: { as: 'maria', path: '/notifications', read: notifications },
  },
  {
    id: 'accepted-request-looks-open',
    kind: 'fault',
    what: 'Requests that have been paid say "requested", like those that are still open.',
    needs: 'page',
    edits: [
      {
        file: UTILS,
        find: 'flow(get("requestStatus"), isEqual(TransactionRequestStatus.accepted))',
        replace: 'flow(get("status"), isEqual(TransactionRequestStatus.accepted))',
      },
    ],
    shows: { as: 'maria', path: '/personal', read: feed },
  },
  {
    id: 'comment-not-escaped',
    kind: 'fault',
    what: 'Comments are rendered as HTML, so words in angle brackets vanish.',
    needs: 'linked page',
    edits: [
      {
        file: 'src/components/CommentListItem.tsx',
        find: '<ListItemText primary={',
        replace: '<ListItemText primary={<span dangerouslySetInnerHTML={{ __html: ',
      },
      { file: 'src/components/CommentListItem.tsx', find: '`} />', replace: '` }} />} />' },
    ],
    shows: {
      as: 'tom',
      path: '/personal',
      async read(page) {
        await openRow(page, '[data-test=transaction-comment-count]:text-is("3")');
        return textOf('[data-test=comments-list]')(page);
      },
    },
  },
  {
    id: 'only-comment-hidden',
    kind: 'fault',
    what: 'A payment with exactly one comment shows none on its own page.',
    needs: 'linked page',
    edits: [
      {
        file: 'src/components/TransactionDetail.tsx',
        find: 'transaction.comments.length > 0',
        replace: 'transaction.comments.length > 1',
      },
    ],
    shows: {
      as: 'maria',
      path: '/personal',
      async read(page) {
        await openRow(page, '[data-test=transaction-comment-count]:text-is("1")');
        return textOf('main')(page);
      },
    },
  },
  {
    id: 'create-account-link-dead',
    kind: 'fault',
    what: 'The button that creates a bank account leads to an empty page.',
    needs: 'following a link',
    edits: [
      {
        file: 'src/containers/BankAccountsContainer.tsx',
        find: 'to="/bankaccounts/new"',
        replace: 'to="/bankaccount/new"',
      },
    ],
    shows: {
      as: 'maria',
      path: '/bankaccounts',
      async read(page) {
        await byTest(page, 'bankaccount-new').click();
        await page.waitForURL('**/new');
        return textOf('main')(page);
      },
    },
  },
  {
    id: 'next-page-repeats-a-row',
    kind: 'fault',
    what: 'Scrolling a feed past its first ten rows shows the tenth twice.',
    needs: 'control',
    edits: [{ file: UTILS, find: '(page - 1) * limit;', replace: 'Math.max(0, (page - 1) * limit - 1);' }],
    shows: {
      as: 'maria',
      path: '/personal',
      async read(page) {
        await page.locator(ROWS).first().hover();
        await answered(page, 'page=2', () => page.mouse.wheel(0, 700));
        return feed(page);
      },
    },
  },
  {
    id: 'amount-filter-ignored',
    kind: 'fault',
    what: 'The amount filter does nothing on the "Mine" tab.',
    needs: 'control',
    edits: [
      {
        file: 'src/components/TransactionPersonalList.tsx',
        find: 'send("FETCH", { ...dateRangeFilters, ...amountRangeFilters });',
        replace: 'send("FETCH", { ...dateRangeFilters });',
      },
    ],
    shows: {
      as: 'maria',
      path: '/personal',
      async read(page) {
        await feed(page);
        await byTest(page, 'transaction-list-filter-amount-range-button').click();
        const slider = byTest(page, 'transaction-list-filter-amount-range-slider');
        await answered(page, '/api/transactions', () => slider.click({ position: { x: 30, y: 15 } }));
        return feed(page);
      },
    },
  },
  {
    id: 'phone-not-searched',
    kind: 'fault',
    what: 'People can no longer be found by their phone number.',
    needs: 'search',
    edits: [{ file: DATABASE, find: '"email", "phoneNumber"]', replace: '"email", "phone"]' }],
    shows: {
      as: 'maria',
      path: '/transaction/new',
      async read(page) {
        await page.getByText('Aiko Tanaka').waitFor();
        await answered(page, '/search', () => page.getByPlaceholder('Search...').fill('206-555-0114'));
        return textOf('main')(page);
      },
    },
  },
  {
    id: 'friends-only-payments-public',
    kind: 'fault',
    what: 'Payments that are meant for friends appear in the public feed of strangers.',
    needs: 'second role',
    edits: [
      {
        file: DATABASE,
        find: '.filter({ privacyLevel: DefaultPrivacyLevel.public })',
        replace: '.reject({ privacyLevel: DefaultPrivacyLevel.private })',
      },
    ],
    shows: { as: 'tom', path: '/', read: feed },
  },
];
