// The pages whose forms reach the server. The demo's flows use them.
import { type DemoPage, postForm, table } from './layout.ts';

/** The app's data. It is kept in memory, and reset at each start. */
export interface Shop {
  customers: { name: string; town: string }[];
  discounts: { code: string; saves: string }[];
}

export function newShop(): Shop {
  return {
    customers: [
      { name: 'Corner café', town: 'Leeds' },
      { name: 'Harbour hotel', town: 'Whitby' },
      { name: 'Town library', town: 'Ripon' },
    ],
    discounts: [
      { code: 'SPRING10', saves: '10%' },
      { code: 'FIRSTPOT', saves: '$5.00' },
    ],
  };
}

export const SHOP_PAGES: Record<string, (shop: Shop, query: URLSearchParams) => DemoPage> = {
  '/customers': customersPage,
  '/discounts': discountsPage,
};

/** Form handlers, by the path that the form posts to. Each returns the path to redirect to. */
export const SHOP_FORMS: Record<string, (shop: Shop, field: (name: string) => string) => string> = {
  '/customers'(shop, field) {
    shop.customers.push({ name: field('name'), town: field('town') });
    return '/customers?saved';
  },
  '/customers/delete'(shop, field) {
    shop.customers = shop.customers.filter(({ name }) => name !== field('name'));
    return '/customers';
  },
  // Planted bug: the discount is added to a copy of the list, and so is lost.
  '/discounts'(shop, field) {
    const discounts = [...shop.discounts];
    discounts.push({ code: field('code'), saves: field('saves') });
    return '/discounts?saved';
  },
};

function customersPage({ customers }: Shop, query: URLSearchParams): DemoPage {
  const wanted = query.get('search') ?? '';
  const search = `<form class="inline" role="search">
    <input type="search" name="search" aria-label="Search" value="${Bun.escapeHTML(wanted)}"><button>Search</button>
  </form>`;
  const rows = customers
    .filter(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()))
    .map(({ name, town }) => [Bun.escapeHTML(name), Bun.escapeHTML(town), deleteButton(name)]);
  const parts = [
    notice(query, 'Customer saved.'),
    search,
    rows.length > 0 ? table(['Customer', 'Town', 'Actions'], ...rows) : '<p>No customer matches.</p>',
    postForm('/customers', { name: 'Name', town: 'Town' }, 'Add customer'),
  ];
  return { title: 'Customers', body: parts.join('') };
}

function discountsPage({ discounts }: Shop, query: URLSearchParams): DemoPage {
  const rows = discounts.map(({ code, saves }) => [Bun.escapeHTML(code), Bun.escapeHTML(saves)]);
  const parts = [
    notice(query, 'Discount saved.'),
    table(['Code', 'Saves'], ...rows),
    postForm('/discounts', { code: 'Code', saves: 'Saves' }, 'Add discount'),
  ];
  return { title: 'Discounts', body: parts.join('') };
}

function deleteButton(name: string): string {
  return `<form class="inline" method="post" action="/customers/delete" onsubmit="return confirm('Delete this customer?')">
    <button class="plain" name="name" value="${Bun.escapeHTML(name)}">Delete</button>
  </form>`;
}

function notice(query: URLSearchParams, text: string): string {
  return query.has('saved') ? `<p class="notice" role="status">${text}</p>` : '';
}
