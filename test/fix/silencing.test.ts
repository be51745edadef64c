import { expect, test } from 'bun:test';
import { signsOfSilencing } from '../../src/fix/proof/silencing.ts';

const lines = (sign, code) => code.split('\n').map((line) => sign + line);
const changed = (before, after, path = 'app.js') => ({
  ...{ path, status: 'modified' },
  patch: ['@@ -1 +1 @@', ...lines('-', before), ...lines('+', after)].join('\n'),
});
const signs = (files, isFeature = false) => signsOfSilencing(files, { isFeature });

test.each([
  ['load();', 'try { load(); } catch {}', 'catch that drops the error'],
  ['load();', 'try {\n  load();\n} catch (error) {\n  // It is fine.\n  return null;\n}', 'catch that drops the error'],
  ['load();', 'load().catch(() => {});', 'catch that drops the error'],
  ['load();', 'load().catch((_) => null);', 'catch that drops the error'],
  ['load()', 'try:\n    load()\nexcept KeyError:\n    pass', 'catch that drops the error'],
  ['load();', 'try { load(); } catch (error) { console.warn(error); }', 'catch that only logs'],
  ['rows = load()', 'try:\n    rows = load()\nexcept Exception:\n    rows = []', 'catch that drops the error'],
  ['rows = load();', 'try { rows = load(); } catch (error) { rows = []; }', 'catch that drops the error'],
  ['console.error(problem);', '', 'logs an error'],
  ['console.error(problem);', 'console.warn(problem);', 'logs an error'],
  ['console.error(problem);', '// console.error(problem);', 'logs an error'],
  ['if (!user) throw new Error("No user");', 'if (!user) return;', 'removes a throw'],
  ['fetch("/api/stock");', '', 'removes a request'],
  ['<p>{now}</p>', '<p suppressHydrationWarning>{now}</p>', 'hydration warning'],
  ['start();', 'addEventListener("error", (event) => event.preventDefault());\nstart();', 'globally'],
  ['start();', 'console.error = () => {};\nstart();', 'globally'],
  ['start();', 'if (!navigator.webdriver) start();', 'test browser'],
  ['draw();', 'setTimeout(draw, 60_000);', 'timer'],
  ['rows.map(render)', 'rows.filter((row) => row.customer).map(render).join("")', 'skips some records'],
  ['rows.map(render)', 'rows.filter(({ id }) => id !== 17).map(render)', 'skips some records'],
  ['for (const row of rows) {', 'for (const row of rows) {\n  if (!row.customer) continue;', 'skips some records'],
  ['rows.map((row) => {', 'rows.map((row) => {\n  if (!row.customer) return null;', 'skips some records'],
  ['rows.map((row) => <Row {...row} />)', 'rows.map((row) => row.customer && <Row {...row} />)', 'skips some records'],
  ['rows.map((row) => cell(row))', "rows.map((row) => (row.customer ? cell(row) : ''))", 'skips some records'],
  ['SELECT * FROM orders', 'SELECT * FROM orders WHERE customer IS NOT NULL', 'skips some records'],
  ['Order.objects.all()', 'Order.objects.exclude(customer=None)', 'skips some records'],
  ['[cell(o) for o in orders]', '[cell(o) for o in orders if o.customer]', 'skips some records'],
])('%j to %j is flagged', (before, after, sign) => {
  expect(signs([changed(before, after)])).toEqual([expect.stringContaining(sign)]);
});

test.each([
  ['order.prize', 'order.price'],
  ['load()', 'try:\n    load()\nexcept KeyError:\n    raise Http404'],
  ['load();', 'load().catch((error) => showError(error));'],
  ['load();', 'try { load(); } catch (error) { showError(error); }'],
  ['console.error("No stock");', 'console.error("No stock", item);'],
  ['try { a(); } catch {}', 'try { b(); } catch {}'],
  ['fetch("/api/stok");', 'fetch("/api/stock");'],
  ['rows.map((row) => row.customer.name)', "rows.map((row) => row.customer?.name ?? 'Guest')"],
  ['rows.map((row) => row.customer.name)', "rows.map((row) => (row.customer ? row.customer.name : 'Guest'))"],
  ['first.trim() + last.trim()', "[first, last].filter(Boolean).join(' ')"],
  ['rows.filter((row) => row.isOpn)', 'rows.filter((row) => row.isOpen)'],
  ['function Page({ user }) {', 'function Page({ user }) {\n  if (!user) return null;'],
  ['<p>Pay</p>', '<p>Pay to continue with your order</p>'],
])('%j to %j is not', (before, after) => {
  expect(signs([changed(before, after)])).toEqual([]);
});

test('code that has only moved to another file is not flagged', () => {
  const code = 'throw new Error("No user");';
  expect(signs([changed(code, ''), changed('', code, 'user.js')])).toEqual([]);
});

test('a feature may filter its records, and a new test may do anything', () => {
  const filter = 'rows.filter(matchesSearch)';
  expect(signs([changed('rows', filter)], true)).toEqual([]);
  expect(signs([changed('', `try { ${filter} } catch {}`, 'test/rows.test.js')])).toEqual([]);
});
