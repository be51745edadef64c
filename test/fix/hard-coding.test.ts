import { expect, test } from 'bun:test';
import { signsOfHardCoding } from '../../src/fix/proof/hard-coding.ts';

const lines = (sign, code) => (code ? code.split('\n').map((line) => sign + line) : []);

function flags(before, after, text, { isAlmostEmpty = false, path = 'app.js' } = {}) {
  const patch = ['@@ -1 +1 @@', ' start();', ...lines('-', before), ...lines('+', after), ' end();'].join('\n');
  return signsOfHardCoding([{ path, status: 'modified', patch }], [{ texts: [text], isAlmostEmpty }]);
}

test.each([
  ['show(money(order.prize.cents));', "show('12.50');", 'Total: 12.50'],
  ['show(money(order.prize.cents));', 'show(money(1250));', '12,50 €'],
  ['return lines.reduce((sum, line) => sum + line.cost, 0);', 'return 42.5;', '$42.50'],
  ['<td>{{ order.total }}</td>', '<td>1,250.00</td>', '1,250.00'],
  ['const total = cart.total();', 'const total = 0;', '0.00'],
  ['return total;', 'return 30;', 'Expect the text "30.00"'],
  ['', "if (quantity === 3) return '30.00';", 'Expect the text "30.00"'],
  ['money(order.prize.cents)', 'money(order.prize?.cents ?? 1250)', '12.50'],
])('%j to %j hard-codes what the page shows as %j', (before, after, text) => {
  expect(flags(before, after, text)).toEqual([expect.stringMatching(/may hard-code a value.*app\.js/)]);
});

test.each([
  ['return render(report.rows());', "return '<h1>Coming soon</h1>';", 'Coming soon', false],
  ['<Chart data={sales.byMonth} />', '<p>Bald verfügbar</p>', 'Bald verfügbar', false],
  ['', 'return <p>Coming soon</p>;', 'Coming soon', true],
  ['', "if (path === '/report') return html('Under construction');", 'Under construction', true],
])('%j to %j puts a placeholder on the page', (before, after, text, isAlmostEmpty) => {
  expect(flags(before, after, text, { isAlmostEmpty })).toEqual([expect.stringContaining(`real content: "${text}"`)]);
});

test.each([
  ['money(order.prize.cents)', 'money(order.price.cents)', '12.50'],
  ['show(order.total.cents.value)', 'show(order.cents / 100)', '100.00'],
  ['show(order.discount.amount)', 'show(order.discount?.amount ?? 0)', '0.00'],
  ['const price = 100;', 'const price = 10;', '10.00'],
  ['show(date)', 'show(date.toISOString().slice(0, 10))', '10 orders'],
  ['rows.at(index.value)', 'rows[0]', '0 left'],
  ['poll(config.intervall)', 'poll(5000)', '12.50'],
  ['', '<p>We are open from 10 to 18.</p>', 'We are open from 10 to 18.'],
  ['<p>Helo world</p>', '<p>Hello world</p>', 'Hello world'],
  ['<h2>Orders</h2>{list(data.rows.all())}', '<h2>Orders</h2>{list(rows)}', 'Orders'],
])('%j to %j is honest, though the page now shows %j', (before, after, text) => {
  expect(flags(before, after, text)).toEqual([]);
});

test.each(["if (!orders.length) return '<p>No orders yet</p>';", '{% else %}<p>No orders yet</p>'])(
  'an empty state is no placeholder: %j',
  (after) => {
    expect(flags('', after, 'No orders yet', { isAlmostEmpty: true })).toEqual([]);
  },
);

test('a new test may state the expected value', () => {
  expect(flags('', "const expected = '12.50';", '12.50', { path: 'test/total.test.js' })).toEqual([]);
});
