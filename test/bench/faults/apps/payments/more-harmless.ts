import type { Case } from '../../app.ts';
import { byTest, openRow, textOf } from './pages.ts';

const BANK_FORM = 'src/components/BankAccountForm.tsx';
const DETAIL = 'src/components/TransactionDetail.tsx';
const NAV_BAR = 'src/components/NavBar.tsx';
const CONTACT = 'src/components/UserListItem.tsx';

const changes: Omit<Case, 'kind'>[] = [
  {
    id: 'bank-form-labelled',
    what: 'The fields of a new bank account get labels, and their placeholders become hints.',
    edits: [
      { file: BANK_FORM, find: 'placeholder="Bank Name"', replace: 'label="Bank name" placeholder="As on your card"' },
      {
        file: BANK_FORM,
        find: 'placeholder="Routing Number"',
        replace: 'label="Routing number" placeholder="9 digits"',
      },
      {
        file: BANK_FORM,
        find: 'placeholder="Account Number"',
        replace: 'label="Account number" placeholder="9 to 12 digits"',
      },
    ],
    shows: { as: 'maria', path: '/bankaccounts/new', read: textOf('[data-test=bankaccount-form]') },
  },
  {
    id: 'icons-named',
    what: 'The logo, the bell, the like button and the avatars of a payment get names for screen readers.',
    edits: [
      { file: NAV_BAR, find: 'to="/"', replace: 'to="/" aria-label="Home"' },
      { file: NAV_BAR, find: 'aria-label="open drawer"', replace: 'aria-label="Menu" aria-expanded={drawerOpen}' },
      {
        file: NAV_BAR,
        find: 'to="/notifications"',
        replace: 'to="/notifications" aria-label={"Notifications, " + (allNotifications?.length ?? 0) + " unread"}',
      },
      { file: DETAIL, find: '<IconButton', replace: '<IconButton aria-label="Like"' },
      {
        file: DETAIL,
        find: 'src={transaction.senderAvatar}',
        replace: 'src={transaction.senderAvatar} alt={transaction.senderName}',
      },
      {
        file: DETAIL,
        find: 'src={transaction.receiverAvatar}',
        replace: 'src={transaction.receiverAvatar} alt={transaction.receiverName}',
      },
    ],
    shows: { as: 'maria', path: '/', read: (page) => byTest(page, 'app-name-logo').ariaSnapshot() },
  },
  {
    id: 'privacy-chip',
    what: "A payment's page gains a chip that says who can see it, and the heading of its comments counts them.",
    edits: [
      { file: DETAIL, find: '{ AvatarGroup }', replace: '{ AvatarGroup, Chip }' },
      {
        file: DETAIL,
        find: '<TransactionAmount transaction={transaction} />',
        replace: `<TransactionAmount transaction={transaction} />
          <Chip
            size="small"
            sx={{ display: "flex", marginTop: 1 }}
            label={{ public: "Public", contacts: "Friends only", private: "Private" }[transaction.privacyLevel]}
          />`,
      },
      {
        file: DETAIL,
        find: '<CommentIcon /> Comments',
        replace: '<CommentIcon /> Comments ({transaction.comments.length})',
      },
    ],
    shows: {
      as: 'maria',
      path: '/',
      async read(page) {
        await openRow(page, '[data-test=transaction-like-count]');
        return textOf('main')(page);
      },
    },
  },
  {
    id: 'contacts-spelled-out',
    what: 'In the list of people to pay, "U:" becomes "@", and "E:" and "P:" are spelled out.',
    edits: [
      { file: CONTACT, find: '<b>U: </b>', replace: '@' },
      { file: CONTACT, find: '<b>E: </b>', replace: 'Email:{" "}' },
      { file: CONTACT, find: '<b>P: </b>', replace: 'Phone:{" "}' },
    ],
    shows: { as: 'maria', path: '/transaction/new', read: textOf('[data-test^=user-list-item-]') },
  },
  {
    id: 'theme-refreshed',
    what: 'The theme turns indigo, with rounder corners, and buttons and tabs are no longer in capitals.',
    edits: [
      {
        file: 'src/index.tsx',
        find: '  palette: {\n',
        replace: '  shape: { borderRadius: 10 },\n  palette: {\n    primary: { main: "#3949ab" },\n',
      },
      {
        file: 'src/index.tsx',
        find: '  typography: {\n',
        replace: '  typography: {\n    button: { textTransform: "none", fontWeight: 600 },\n',
      },
    ],
    shows: { as: 'maria', path: '/', read: textOf('[data-test=nav-transaction-tabs]') },
  },
];

export const moreHarmless: Case[] = changes.map((change) => ({ ...change, kind: 'harmless' }));
