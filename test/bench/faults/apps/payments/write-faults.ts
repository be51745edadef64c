// Faults that show only after data has been changed, or a form has been filled in wrongly.
import type { Case } from '../../app.ts';
import {
  answered,
  balance,
  bankAccounts,
  byTest,
  feed,
  notifications,
  openRow,
  saveSetting,
  send,
  textOf,
} from './pages.ts';

const DATABASE = 'backend/database.ts';

export const writeFaults: Case[] = [
  {
    id: 'payment-not-debited',
    kind: 'fault',
    what: "Paying someone leaves the payer's balance as it was.",
    needs: 'submit',
    edits: [
      {
        file: DATABASE,
        find: 'flow(getChargeAmount, savePayAppBalance(user))(user, transaction);',
        replace: 'flow(getChargeAmount, savePayAppBalance)(user, transaction);',
      },
    ],
    shows: { as: 'maria', path: '/transaction/new', read: (page) => send(page, 'payment').then(() => balance(page)) },
  },
  {
    id: 'request-sends-money',
    kind: 'fault',
    what: 'The "Request" button pays the other person.',
    needs: 'submit',
    edits: [
      {
        file: 'src/components/TransactionCreateStepTwo.tsx',
        find: 'setTransactionType("request")',
        replace: 'setTransactionType("payment")',
      },
    ],
    shows: {
      as: 'maria',
      path: '/transaction/new',
      async read(page) {
        await send(page, 'request');
        await page.goto('/personal');
        return feed(page);
      },
    },
  },
  {
    id: 'accepting-answers-422',
    kind: 'fault',
    what: 'Accepting a request is refused by the server, and the request stays open.',
    needs: 'submit',
    edits: [
      {
        file: 'backend/validators.ts',
        find: '[body("requestStatus").isIn(RequestStatusValues)]',
        replace: '[body("requestStatus").isIn(TransactionStatusValues)]',
      },
    ],
    shows: {
      as: 'tom',
      path: '/personal',
      async read(page) {
        await openRow(page, 'p:has-text("requested Tom")');
        await answered(page, '/api/transactions/', () => page.getByText('Accept Request').click());
        await page.reload();
        return textOf('[data-test^=transaction-action-]')(page);
      },
    },
  },
  {
    id: 'comment-lost',
    kind: 'fault',
    what: 'A new comment is accepted, and never appears.',
    needs: 'submit',
    edits: [
      {
        file: DATABASE,
        find: 'createComment(userId, transactionId, content);',
        replace: 'createComment(userId, content, transactionId);',
      },
    ],
    shows: {
      as: 'maria',
      path: '/personal',
      async read(page) {
        await openRow(page, '[data-test=transaction-comment-count]:text-is("3")');
        await page.getByPlaceholder('Write a comment...').fill('See you on Friday');
        await answered(page, '/api/comments/', () => page.keyboard.press('Enter'));
        await page.reload();
        return textOf('[data-test=comments-list]')(page);
      },
    },
  },
  {
    id: 'phone-not-saved',
    kind: 'fault',
    what: 'A changed phone number is not saved.',
    needs: 'submit',
    edits: [
      {
        file: 'src/components/UserSettingsForm.tsx',
        find: 'updateUser({ id: userProfile.id, ...values });',
        replace: `const { firstName, lastName, email, defaultPrivacyLevel } = values;
        updateUser({ id: userProfile.id, firstName, lastName, email, defaultPrivacyLevel });`,
      },
    ],
    shows: {
      as: 'maria',
      path: '/user/settings',
      async read(page) {
        await saveSetting(page, 'Phone Number', '415-555-0199');
        return page.getByPlaceholder('Phone Number').inputValue();
      },
    },
  },
  {
    id: 'saving-settings-wipes-balance',
    kind: 'fault',
    what: 'Saving the account settings sets the balance to zero.',
    needs: 'submit',
    edits: [
      {
        file: 'backend/user-routes.ts',
        find: 'const edits: User = req.body;',
        replace: 'const edits: User = { ...req.body, balance: Number(req.body.balance) || 0 };',
      },
    ],
    shows: {
      as: 'maria',
      path: '/user/settings',
      read: (page) => saveSetting(page, 'Last Name', 'Santos Lima').then(() => balance(page)),
    },
  },
  {
    id: 'wrong-account-deleted',
    kind: 'fault',
    what: "Deleting any bank account deletes the user's first one instead.",
    needs: 'delete',
    edits: [
      {
        file: DATABASE,
        find: '.find({ id: bankAccountId })',
        replace: '.find({ userId: getBankAccountById(bankAccountId).userId, isDeleted: false })',
      },
    ],
    shows: {
      as: 'maria',
      path: '/bankaccounts',
      async read(page) {
        await bankAccounts(page);
        await answered(page, '/graphql', () => byTest(page, 'bankaccount-delete').last().click());
        await page.reload();
        return bankAccounts(page);
      },
    },
  },
  {
    id: 'dismiss-keeps-notification',
    kind: 'fault',
    what: 'A dismissed notification stays in the list.',
    needs: 'delete',
    edits: [
      {
        file: 'src/containers/NotificationsContainer.tsx',
        find: 'sendNotifications({ type: "UPDATE", ...payload });',
        replace: 'sendNotifications({ type: "UPDATE", ...payload, isRead: !payload.isRead });',
      },
    ],
    shows: {
      as: 'maria',
      path: '/notifications',
      async read(page) {
        await answered(page, '/api/notifications/', () => page.getByText('Dismiss').first().click());
        await page.reload();
        return notifications(page);
      },
    },
  },
  {
    id: 'long-routing-number-accepted',
    kind: 'fault',
    what: 'A routing number with more than nine digits is accepted.',
    needs: 'invalid input',
    edits: [{ file: 'src/components/BankAccountForm.tsx', find: '.length(9, ', replace: '.min(9, ' }],
    shows: {
      as: 'maria',
      path: '/bankaccounts/new',
      async read(page) {
        await page.getByPlaceholder('Routing Number').fill('1210003580');
        await page.getByPlaceholder('Bank Name').fill('Bay');
        await page.getByText('at least 5 characters').waitFor();
        return textOf('[data-test=bankaccount-form]')(page);
      },
    },
  },
];
