// Ten people, and 150 payments and requests between them in the first half of 2024. Amounts are in cents.
const PEOPLE = [
  ['maria', 'Maria', 'Santos', '415-555-0132', 168_137],
  ['tom', 'Tom', "O'Brien", '212-555-0178', 42_050],
  ['aiko', 'Aiko', 'Tanaka', '206-555-0114', 250_975],
  ['jose', 'José', 'Álvarez', '305-555-0196', 9_812],
  ['priya', 'Priya', 'Raman', '646-555-0143', 131_400],
  ['lena', 'Lena', 'Müller-Voss', '773-555-0187', 77_325],
  ['sam', 'Sam', 'Whitfield', '503-555-0121', 18_660],
  ['noor', 'Noor', 'Haddad', '617-555-0165', 305_210],
  ['kwame', 'Kwame', 'Boateng', '404-555-0109', 56_499],
  ['ivy', 'Ivy', 'Chen', '858-555-0150', 94_005],
] as const;
const FRIENDS = { maria: ['aiko', 'jose', 'priya'], tom: ['sam', 'maria'], aiko: ['maria'], sam: ['tom', 'ivy'] };
const NOTES = [
  'Rent share',
  'Pizza & drinks',
  'Concert tickets (2 × balcony)',
  'Thanks for the ride <3',
  'Groceries',
  '"Dune" at the IMAX',
  'Electricity + water',
  "Mum's birthday present",
  'Cabin weekend, 50% deposit',
  'Course book: <html> for beginners',
  'Dog sitting',
  'Taxi to the airport',
  'Five-a-side pitch',
];
const COMMENTS = [
  'Thanks!',
  'Was that with the tip?',
  'The receipt says <total> & <tax> separately',
  'Next one is on me',
  'Sorry it took so long',
];
const BANKS = [
  ['maria', 'First Harbor Bank', false],
  ['maria', 'Smith & Sons Credit Union', false],
  ['maria', 'Old Town Savings', true],
  ['maria', 'Pacific Mutual <Joint>', false],
  ['tom', "People's Bank of Albany", false],
  ['tom', 'Hudson Valley Trust', false],
  ...PEOPLE.slice(2).map(([username]) => [username, 'Northern National Bank', false] as const),
] as const;
const START = Date.parse('2024-01-02T09:30:00Z');
const HOUR = 3_600_000;

export function seed() {
  const transactions = Array.from({ length: 150 }, (_, index) => transaction(index));
  const likes = transactions.flatMap((one, index) =>
    Array.from({ length: [0, 2, 0, 1, 3, 0, 1][index % 7] }, (_, nth) => reaction('like', one, index, nth)),
  );
  const comments = transactions.flatMap((one, index) =>
    Array.from({ length: [1, 0, 0, 3, 2][index % 5] }, (_, nth) => ({
      ...reaction('comment', one, index, nth),
      content: COMMENTS[(index + nth * 2 + Math.floor(index / 5)) % COMMENTS.length],
    })),
  );
  const notifications = transactions.slice(-24).flatMap((one) => {
    const [like, comment] = [likes, comments].map((all) => all.find(({ transactionId }) => transactionId === one.id));
    return [
      { userId: one.receiverId, status: one.requestStatus ? 'requested' : 'received' },
      ...(like ? [{ userId: one.senderId, likeId: like.id }] : []),
      ...(comment ? [{ userId: one.senderId, commentId: comment.id }] : []),
    ].map((fields) => ({ ...fields, transactionId: one.id, time: Date.parse(one.modifiedAt) }));
  });
  return {
    users: PEOPLE.map(user),
    contacts: Object.entries(FRIENDS).flatMap(([name, friends]) =>
      friends.map((friend) => ({
        ...record(`contact-${name}-${friend}`),
        userId: userId(name),
        contactUserId: userId(friend),
      })),
    ),
    bankaccounts: BANKS.map(([name, bankName, isDeleted], index) => ({
      ...record(`bank-${name}-${index}`),
      userId: userId(name),
      bankName,
      accountNumber: `${7_774_132_232 + index * 104_729}`,
      routingNumber: `${121_000_358 + index * 7919}`,
      isDeleted,
    })),
    transactions,
    likes,
    comments,
    notifications: notifications.map(({ time, ...fields }, index) => ({
      ...record(`notification-${index}`, time + index * 1000),
      ...fields,
      isRead: index < 15,
    })),
    banktransfers: [],
  };
}

/** Each user's picture, by its path. The app's own seed loads them from another host. */
export function avatars(): [path: string, svg: string][] {
  return PEOPLE.map(([name], index) => [
    avatarPath(name),
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><path d="M0 0h40v40H0z" fill="hsl(${index * 36} 55% 55%)"/><g fill="#fff"><circle cx="20" cy="15" r="7"/><circle cx="20" cy="38" r="14"/></g></svg>`,
  ]);
}

function user([username, firstName, lastName, phoneNumber, balance]: (typeof PEOPLE)[number]) {
  return {
    ...record(userId(username)),
    firstName,
    lastName,
    username,
    password: Bun.password.hashSync(`${username}-pass-1`, { algorithm: 'bcrypt', cost: 4 }),
    email: `${username}@example.test`,
    phoneNumber,
    avatar: avatarPath(username),
    defaultPrivacyLevel: 'public',
    balance,
  };
}

function transaction(index: number) {
  // Maria and Tom are in more of them than the others, so that their lists have several pages.
  const first = [0, 1, index % 10, 0, (index * 3) % 10, 1, (index * 7) % 10][index % 7];
  const second = (first + 1 + ((index * 5) % 9)) % 10;
  const [sender, receiver] = (index % 2 ? [first, second] : [second, first]).map((person) => PEOPLE[person][0]);
  const requestStatus = ['', 'pending', '', 'accepted', '', '', 'pending', '', 'accepted', '', ''][index % 11];
  const isMariasFriend = [sender, receiver].some((name) => FRIENDS.maria.includes(name));
  const createdAt = START + index * 28 * HOUR;
  return {
    ...record(shortId(`transaction-${index}`), createdAt),
    modifiedAt: new Date(createdAt + (requestStatus === 'accepted' ? 70 * HOUR : 0)).toISOString(),
    amount: 450 + ((index * index * 7919) % (index % 4 ? 9000 : 70_000)),
    description: NOTES[index % NOTES.length],
    privacyLevel: isMariasFriend && index % 3 === 0 ? 'contacts' : index % 8 === 2 ? 'private' : 'public',
    senderId: userId(sender),
    receiverId: userId(receiver),
    status: requestStatus === 'pending' ? 'pending' : 'complete',
    requestStatus,
  };
}

function reaction(kind: string, to: { id: string; modifiedAt: string }, index: number, nth: number) {
  return {
    ...record(`${kind}-${index}-${nth}`, Date.parse(to.modifiedAt) + (nth + 1) * HOUR),
    userId: userId(PEOPLE[(index + nth * 3) % 10][0]),
    transactionId: to.id,
  };
}

function record(id: string, time = START) {
  const date = new Date(time).toISOString();
  return { id, uuid: Bun.randomUUIDv5(id, 'url'), createdAt: date, modifiedAt: date };
}

/** An id that looks like those that the app makes, and is the same at each installation. */
function shortId(name: string): string {
  return Bun.SHA256.hash(name, 'base64url').slice(0, 11);
}

export function userId(username: string): string {
  return shortId(username);
}

function avatarPath(username: string): string {
  return `/assets/avatars/${username}.svg`;
}
