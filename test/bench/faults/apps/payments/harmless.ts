import type { Case } from '../../app.ts';
import { balance, byTest, feed, textOf } from './pages.ts';

const DRAWER = 'src/components/NavDrawer.tsx';
const drawer = textOf('[data-test=sidenav]');
const MENU = `        <Grid item>
          <List>{mainListItems(toggleDrawer, showTemporaryDrawer)}</List>
        </Grid>
`;

function inFile(file: string, ...pairs: [find: string, replace: string][]): Case['edits'] {
  return pairs.map(([find, replace]) => ({ file, find, replace }));
}

export const harmless: Case[] = [
  {
    id: 'reworded-feeds-and-notifications',
    kind: 'harmless',
    what: 'The tabs, two kinds of notification and their button are reworded.',
    edits: [
      ...inFile(
        'src/components/TransactionNavTabs.tsx',
        ['label="Everyone"', 'label="All activity"'],
        ['label="Mine"', 'label="My payments"'],
      ),
      ...inFile(
        'src/components/NotificationListItem.tsx',
        ['commented on a transaction.', 'left a comment on your payment.'],
        ['requested payment.', 'is asking you for money.'],
        ['Dismiss', 'Mark as read'],
      ),
    ],
    shows: { as: 'maria', path: '/', read: textOf('[data-test=nav-transaction-tabs]') },
  },
  {
    id: 'bank-accounts-as-table',
    kind: 'harmless',
    what: 'The list of bank accounts becomes a table with a header and smaller buttons.',
    edits: [
      ...inFile(
        'src/components/BankAccountList.tsx',
        ['{ List }', '{ Table, TableBody, TableCell, TableHead, TableRow }'],
        [
          '<List data-test="bankaccount-list">',
          `<Table size="small" data-test="bankaccount-list">
          <TableHead><TableRow><TableCell>Bank</TableCell><TableCell align="right">Actions</TableCell></TableRow></TableHead>
          <TableBody>`,
        ],
        ['</List>', '</TableBody></Table>'],
      ),
      ...inFile(
        'src/components/BankAccountItem.tsx',
        ['{ Grid, Typography, Button, ListItem }', '{ TableCell, TableRow, Typography, Button }'],
        ['<ListItem data-test', '<TableRow data-test'],
        [
          '<Grid container direction="row" justifyContent="space-between" alignItems="flex-start">\n        <Grid item>',
          '<TableCell>',
        ],
        [
          '</Grid>\n        {!bankAccount.isDeleted && (\n          <Grid item>',
          '</TableCell>\n<TableCell align="right">\n{!bankAccount.isDeleted && (',
        ],
        ['size="large"', 'size="small"'],
        ['</Grid>\n        )}\n      </Grid>\n    </ListItem>', ')}\n</TableCell>\n</TableRow>'],
      ),
    ],
    shows: { as: 'maria', path: '/bankaccounts', read: textOf('[data-test=bankaccount-list]') },
  },
  {
    id: 'date-in-feed',
    kind: 'harmless',
    what: 'Each row of the feeds also shows its date.',
    edits: inFile(
      'src/components/TransactionItem.tsx',
      ['const PREFIX =', 'import { format } from "date-fns";\n\nconst PREFIX ='],
      [
        '<TransactionAmount transaction={transaction} />',
        `<TransactionAmount transaction={transaction} />
              <Typography variant="caption" component="div" color="textSecondary" align="right">
                {format(new Date(transaction.createdAt), "MMM d, yyyy")}
              </Typography>`,
      ],
    ),
    shows: { as: 'maria', path: '/', read: feed },
  },
  {
    id: 'optional-nickname',
    kind: 'harmless',
    what: 'The account settings gain an optional nickname.',
    edits: inFile(
      'src/components/UserSettingsForm.tsx',
      ['email: userProfile.email,', 'nickname: userProfile.nickname ?? "",\n    email: userProfile.email,'],
      [
        '<Field name="email">',
        `<Field name="nickname">
              {({ field }: FieldProps) => (
                <TextField variant="outlined" margin="dense" fullWidth placeholder="Nickname (optional)" {...field} />
              )}
            </Field>
            <Field name="email">`,
      ],
    ),
    shows: { as: 'maria', path: '/user/settings', read: (page) => byTest(page, 'user-settings-form').ariaSnapshot() },
  },
  {
    id: 'menu-reordered',
    kind: 'harmless',
    what: '"My Account" and "Notifications" change places in the menu.',
    edits: inFile(
      DRAWER,
      [menuEntry('/user/settings', 'user-settings', 'Person', 'My Account'), 'SECOND_ENTRY'],
      [
        menuEntry('/notifications', 'notifications', 'Notifications', 'Notifications'),
        menuEntry('/user/settings', 'user-settings', 'Person', 'My Account'),
      ],
      ['SECOND_ENTRY', menuEntry('/notifications', 'notifications', 'Notifications', 'Notifications')],
    ),
    shows: { as: 'maria', path: '/', read: drawer },
  },
  {
    id: 'amounts-with-currency-code',
    kind: 'harmless',
    what: 'Amounts read "1,681.37 USD" instead of "$1,681.37".',
    edits: inFile('src/utils/transactionUtils.ts', [
      'Dinero({ amount }).toFormat();',
      'Dinero({ amount }).toFormat("0,0.00") + " USD";',
    ]),
    shows: { as: 'maria', path: '/', read: balance },
  },
  {
    id: 'menu-above-balance',
    kind: 'harmless',
    what: 'In the side bar, the menu moves above the account balance.',
    edits: inFile(
      DRAWER,
      [`${MENU}        <Grid item>\n          <Divider />\n        </Grid>\n`, ''],
      [
        '        <Grid item>\n          {currentUser && (\n            <>\n              <Typography\n                variant="h6"',
        `${MENU}        <Grid item>\n          {currentUser && (\n            <>\n              <Typography\n                variant="h6"`,
      ],
    ),
    shows: { as: 'maria', path: '/', read: drawer },
  },
];

function menuEntry(path: string, name: string, icon: string, label: string): string {
  return `to="${path}"
      data-test="sidenav-${name}"
    >
      <ListItemIcon>
        <${icon}Icon />
      </ListItemIcon>
      <ListItemText primary="${label}" />`;
}
