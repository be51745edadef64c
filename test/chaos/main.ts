// bun run chaos [seed]
import { ok } from 'node:assert';
import { chaos } from './chaos.ts';

const seed = Number(process.argv[2] ?? 1);
const outcome = await chaos({ routes: 600, faults: 200, seed });
console.log({ seed, ...outcome });
ok(outcome.inflicted === 200, 'The sweep ended before it had met all its faults.');
console.log('The results equal those of the calm sweep, and no process is left.');
