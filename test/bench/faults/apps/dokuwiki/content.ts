// The people and pages of a coffee roaster's handbook.

export interface Revision {
  text: string;
  summary: string;
}

const STAFF =
  `Ana Ruiz, Anand Rao, Anabel Frost, Ben Okafor, Bente Holm, Carla D'Amico, Chen Wei, Dara O'Neill, Dmitri Volkov,
  Elif Kaya, Emma Lund, Farid Haddad, Fiona Grant, Goran Ilic, Greta Müller, Hana Sato, Hugo Pires, Ines Costa, Ivan Petrov,
  Jonas Berg, Julia Nowak, Kofi Mensah, Kira Adler, Lars Dahl, Leila Amini, Marco Bassi, Mina Park, Nadia Saleh, Nils Ek,
  Olga Marin, Omar Aziz, Paula Reis, Piet Smit, Quinn Hale, Rosa Vidal, Ravi Nair, Sara Lind, Tomas Novak, Uma Shah,
  Vera Kovac, Wim Claes, Yara Nasser, Zoë Martin`.split(/,\s+/);
const TEAMS = ['roastery', 'sales', 'people', 'cafe'];

export const users = [
  { login: 'admin', name: 'Alex Morgan', groups: 'admin,user' },
  { login: 'writer', name: 'Wendy Brooks', groups: 'user,roastery' },
  ...STAFF.map((name, index) => ({
    login: name
      .normalize('NFD')
      .replace(/ .*|[^ -~]/g, '')
      .toLowerCase(),
    name,
    groups: `user,${TEAMS[index % TEAMS.length]}`,
  })),
];

/** Visitors read the public pages, staff edit and upload, and only the people team sees `people:`. */
export const accessRules = [
  ['*', '@ALL', 1],
  ['*', '@user', 8],
  ['internal:*', '@ALL', 0],
  ['internal:*', '@user', 8],
  ['people:*', '@ALL', 0],
  ['people:*', '@user', 0],
  ['people:*', '@people', 16],
  ['handbook:conduct', '@user', 1],
  ['handbook:conduct', '@ALL', 1],
];

const TOPICS = {
  handbook: 'Conduct, Holidays, Expenses, Onboarding, Remote work, Travel, Safety, Parking',
  coffee: 'Brazil Santos, Colombia Huila, Ethiopia Guji, Kenya Nyeri, Peru Cajamarca, House blend, Winter blend, Decaf',
  'coffee:brewing': 'Espresso, Filter, Cold brew, French press, Water, Grinding',
  cafe: 'Opening, Closing, Allergens, Menu, Till, Cleaning, Events',
  internal: 'Suppliers, Wholesale prices, Roaster service, Stock count, Alarm',
  people: 'Salary bands, Reviews, Hiring plan',
};
const SUMMARIES = [
  'Update the figures',
  'Wrap the checklist in <code> & fix a typo',
  "Add the owner's notes",
  'Q&A from the "all hands" meeting',
  'Keep waste < 5%',
];

/** Each page's revisions, oldest first. The start page has enough of them to fill two pages of history. */
export function pages(): Map<string, Revision[]> {
  const all = new Map<string, Revision[]>();
  for (const [namespace, list] of Object.entries(TOPICS)) {
    const titles = list.split(', ');
    const ids = titles.map((title) => `${namespace}:${title.toLowerCase().replaceAll(' ', '_')}`);
    for (const [index, title] of titles.entries()) {
      const number = all.size;
      const next = ids[(index + 1) % ids.length];
      all.set(
        ids[index],
        history(1 + (number % 4), number, (version) => article(title, next, number, version)),
      );
    }
    const links = ids.map((id, index) => `  * [[:${id}|${titles[index]}]]\n`).join('');
    const overview = `====== Overview of ${namespace.replace(':', ' ')} ======\n\n${links}`;
    all.set(
      `${namespace}:start`,
      history(1, 0, () => overview),
    );
  }
  all.set(
    'sidebar',
    history(1, 0, () => SIDEBAR),
  );
  all.set('start', history(26, 0, startPage));
  return all;
}

function history(length: number, offset: number, text: (version: number) => string): Revision[] {
  return Array.from({ length }, (_, version) => ({
    text: text(version),
    summary: version === 0 ? 'created' : SUMMARIES[(offset + version) % SUMMARIES.length],
  }));
}

function article(title: string, next: string, number: number, version: number): string {
  const owner = STAFF[number % STAFF.length];
  return `====== ${title} ======

${owner} looks after this page. Questions & corrections are welcome((Use the <Edit> button, or ask at the weekly meeting.)).

===== Checklist =====

  - Read the notes on **${title.toLowerCase()}** before your shift.
  - Record the result within ${2 + version} days.
  - Tell ${owner} if the loss is > ${3 + (number % 5)}%.
${version % 2 ? '  - Sign the sheet by the door, and file last week’s sheet in the office.\n' : ''}
===== Figures =====

^ Quarter ^ Budget ^ Spent ^
| Q1 |  $${1200 + number * 35}.00 |  $${900 + number * 21 + version * 15}.50 |
| Q2 |  $${1350 + number * 35}.00 |  $${1010 + number * 17}.25 |

===== See also =====

[[:${next}]], [[:handbook:safety|Safety]] and the [[:start|front page]].
`;
}

function startPage(version: number): string {
  return `====== Lakeside Roasters ======

{{:brand:logo.png?64 |Our logo}} How we buy, roast & serve coffee. This is edition ${version + 1} of the handbook.

===== Start here =====

  * New here? Read [[handbook:onboarding|Onboarding]] and [[handbook:holidays|Holidays]].
  * On the bar? See [[cafe:opening|Opening]] and [[coffee:brewing:espresso|Espresso]].
  * Staff only: [[internal:suppliers|Suppliers]] and [[people:salary_bands|Salary bands]].

===== This week =====

We roasted ${410 + version * 7} kg, mostly [[coffee:house_blend|House blend]]. Get the {{:price_list.csv|price list}}.

===== Help =====

Try things out in the [[playground:playground|playground]].
`;
}

const SIDEBAR = `  * [[:start|Front page]]
  * [[:handbook:start|Handbook]]
  * [[:coffee:start|Coffees]]
  * [[:coffee:brewing:start|Brewing]]
  * [[:cafe:start|Café]]
  * [[:internal:start|Internal]]
`;
