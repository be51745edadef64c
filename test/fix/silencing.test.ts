import { expect, test } from 'bun:test';
import { signsOfSilencing } from '../../src/fix/proof/silencing.ts';

const lines = (sign, code) => code.split('\n').map((line) => sign + line);
const changed = (before, after, path = 'app.js') => ({
  ...{ path, status: 'modified' },
  patch: ['@@ -1 +1 @@', ...lines('-', before), ...lines('+', after)].join('\n'),
});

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
])('%j to %j is flagged', (before, after, sign) => {
  expect(signsOfSilencing([changed(before, after)])).toEqual([expect.stringContaining(sign)]);
});

test.each([
  ['order.prize', 'order.price'],
  ['load()', 'try:\n    load()\nexcept KeyError:\n    raise Http404'],
  ['load();', 'load().catch((error) => showError(error));'],
  ['load();', 'try { load(); } catch (error) { showError(error); }'],
  ['console.error("No stock");', 'console.error("No stock", item);'],
  ['try { a(); } catch {}', 'try { b(); } catch {}'],
  ['fetch("/api/stok");', 'fetch("/api/stock");'],
])('%j to %j is not', (before, after) => {
  expect(signsOfSilencing([changed(before, after)])).toEqual([]);
});

test('code that has only moved to another file is not flagged', () => {
  const code = 'throw new Error("No user");';
  expect(signsOfSilencing([changed(code, ''), changed('', code, 'user.js')])).toEqual([]);
});
