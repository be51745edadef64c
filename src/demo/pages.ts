import { cards, type DemoPage, form, table } from './layout.ts';

/** Planted bug: the changed version of the shop leaves the $6.00 for shipping out of each order's total. */
export const CHANGED_PAGES: Record<string, DemoPage> = {
  '/orders': { title: 'All orders', body: ordersTable({ shipping: 0 }) },
};

const ORDERS = ordersTable({ shipping: 6 });

export const NOT_FOUND: DemoPage = { title: 'Not found', body: '<p>There is no such page.</p>', status: 404 };

/** The pages that store nothing. The others are in `shop.ts`. */
export const PAGES: Record<string, DemoPage> = {
  '/': {
    title: 'Overview',
    body: cards({ 'Revenue this week': '$4,280', 'Open orders': '17', 'New customers': '9' }) + ORDERS,
  },
  '/orders': { title: 'Orders', body: ORDERS },
  '/orders/1042': {
    title: 'Order #1042',
    body:
      table(['Item', 'Quantity', 'Price'], ['Monstera', '1', '$38.00'], ['Terracotta pot', '2', '$48.00']) +
      form({ 'Tracking number': 'FP-20931' }, 'Mark as shipped', 'The order is on its way.'),
  },
  // Planted bug: the script reads a field that its data lacks.
  '/reports': {
    title: 'Reports',
    body: `${cards({ 'Revenue this year': '$182,400', 'Average order': '$61.20', Returns: '1.8%' })}
      <script>
        const report = { weeks: [3900, 4120, 4280] };
        const bestMonth = Math.max(...report.months.map((month) => month.total));
      </script>`,
  },
  '/products': {
    title: 'Products',
    body: `<a href="/products/new">Add a product</a>${table(
      ['Product', 'Kind', 'Price'],
      ['Monstera', 'Plant', '$38.00'],
      ['Boston fern', 'Plant', '$22.00'],
      ['Terracotta pot', 'Pot', '$24.00'],
    )}`,
  },
  '/products/new': { title: 'New product', body: form({ Name: '', Price: '' }, 'Save draft', 'Draft saved.') },
  // Planted bug: only two ferns are left, but there is no low-stock warning.
  '/inventory': {
    title: 'Inventory',
    body: table(
      ['Product', 'In stock', 'Reorder at'],
      ['Monstera', '41', '10'],
      ['Boston fern', '2', '10'],
      ['Terracotta pot', '120', '25'],
    ),
  },
  '/team': {
    title: 'Team',
    body: table(
      ['Account', 'Role'],
      ['owner@shop.example', 'Owner'],
      ['packing@shop.example', 'Warehouse'],
      ['help@shop.example', 'Support'],
    ),
  },
  // Planted bug: the menu and the heading are there, so only the status gives it away.
  '/billing': { title: 'Billing', body: '<p class="card">Something went wrong. Try again later.</p>', status: 500 },
  '/settings': {
    title: 'Settings',
    body: form({ 'Shop name': 'Fern &amp; Pot', Currency: 'USD' }, 'Save changes', 'Settings saved.'),
  },
};

function ordersTable({ shipping }: { shipping: number }): string {
  const total = (items: number): string => `$${(items + shipping).toFixed(2)}`;
  return table(
    ['Order', 'Placed', 'Status', 'Total'],
    ['<a href="/orders/1042">#1042</a>', 'Today', 'Paid', total(80)],
    ['#1041', 'Today', 'Packed', total(18)],
    ['#1040', 'Yesterday', 'Shipped', total(126)],
    ['#1039', 'Yesterday', 'Delivered', total(42)],
  );
}
