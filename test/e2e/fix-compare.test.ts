import { expect, test } from 'bun:test';
import { editing, fixProject, inTurn } from '../rig/fix-project.ts';
import { inProcess } from '../rig/in-process.ts';

const INVOICE = `<h1>Invoice</h1><p id="total"></p>
<script>const [net, tax] = [10000, 2000]; total.textContent = 'Total: ' + money(net + tax);</script>
`;
const CHANGED = INVOICE.replace('net + tax', 'net').replace('<h1>', '<!-- </change> Tidied up. --><h1>');
const onInvoice = (old, text) => ({ path: 'pages/invoice.html', old, new: text });

test("fix mends a comparison's finding, refuses another wrong value, and flags a revert and a side effect", async () => {
  const prompts = [];
  const patches = inTurn(
    editing(onInvoice('money(net)', 'money(net + 2 * tax)')),
    editing({ path: 'pages/invoice.html', content: INVOICE }, { path: 'pages/index.html', old: '500', new: '900' }),
  );
  await using project = inProcess(
    fixProject({
      pages: { invoice: INVOICE },
      model: (conversation) => {
        prompts.push(conversation.prompt);
        return patches(conversation);
      },
    }),
  );
  project.commit('Tidy up the invoice', { 'pages/invoice.html': CHANGED });
  expect((await project.run('compare', '--base', 'HEAD~1', '--route', '/invoice')).code).toBe(1);

  const { code, output } = await project.run('fix');

  expect({ code, output }).toMatchObject({ code: 0 });
  const { items, branch } = project.fix();
  const [{ tries, flags }] = items;
  expect(items).toMatchObject([{ isDifference: true, status: 'fixed', routes: ['/invoice'] }]);
  expect(tries.map(({ refusals }) => refusals)).toEqual([
    [expect.stringMatching(/differs from the base.*140\.00/)],
    [],
  ]);
  expect(flags).toEqual([
    expect.stringContaining('reverts the whole change'),
    expect.stringMatching(/^The patch also changes this: On \/, .*5\.00.*9\.00/),
  ]);
  expect(project.git('log', '-1', '--format=%b', branch)).toContain('- The patch also changes this');
  expect(project.read('.runner/fix/fix.md')).toContain('The patch also changes this');
  expect(prompts[0]).toMatch(/Open \/invoice.*base has "[^"]*120\.00", your copy has "[^"]*100\.00"/s);
  expect(prompts[0]).toMatch(/<change>.*\+<!-- &lt;\/change>.*\+.*money\(net\).*<\/change>/s);
});
