// The demo app's checks. This file takes the place of tests.js in a copy of the extension scaffold.
// biome-ignore-all lint/correctness/noUnusedVariables: the extension's other scripts read these

const ROUTES = {
  overview: '/',
  orders: '/orders',
  order: '/orders/:id',
  customers: '/customers',
  reports: '/reports',
  products: '/products',
  newProduct: '/products/new',
  inventory: '/inventory',
  discounts: '/discounts',
  team: '/team',
  billing: '/billing',
  settings: '/settings',
};

// The menu has every page's name, so the text alone would be found anywhere.
const heading = (text) => ({ action: 'verifyText', selector: 'h1', text });
const rows = (min) => ({ action: 'countElements', selector: 'tbody tr', min });
const figures = { action: 'countElements', selector: '.card', min: 3 };

const PAGE_TESTS = {
  overview: [heading('Overview'), figures, { action: 'verifyText', text: 'Revenue this week' }, rows(3)],
  orders: [heading('Orders'), rows(4), { action: 'verifyElement', selector: 'a[href^="/orders/"]' }],
  order: [
    rows(1),
    { action: 'clickButton', text: 'Mark as shipped' },
    { action: 'verifyText', text: 'The order is on its way.' },
  ],
  customers: [heading('Customers'), rows(3)],
  reports: [heading('Reports'), figures],
  products: [heading('Products'), rows(3), { action: 'verifyText', text: 'Add a product' }],
  newProduct: [
    heading('New product'),
    { action: 'clickButton', text: 'Save draft' },
    { action: 'verifyText', text: 'Draft saved.' },
  ],
  inventory: [
    heading('Inventory'),
    rows(3),
    { action: 'verifyText', text: 'Low stock', name: 'Warns of low stock', timeout: 200 },
  ],
  discounts: [heading('Discounts'), { action: 'verifyText', text: 'SPRING10' }],
  team: [heading('Team'), rows(3)],
  billing: [heading('Billing'), { action: 'verifyElement', selector: 'nav' }],
  settings: [
    heading('Settings'),
    { action: 'clickButton', text: 'Save changes' },
    { action: 'verifyText', text: 'Settings saved.' },
  ],
};

for (const steps of Object.values(PAGE_TESTS)) steps.push({ action: 'verifyNoErrors' });
