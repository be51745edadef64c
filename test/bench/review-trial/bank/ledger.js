import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const SEED = {
  balances: { Club: 500, Landlord: 120, Baker: 45 },
  payments: [{ reference: 'Bread', from: 'Club', to: 'Baker', amount: 45 }],
};

export function load() {
  return existsSync('data.json') ? JSON.parse(readFileSync('data.json', 'utf8')) : structuredClone(SEED);
}

export function pay(reference, from, to, amount) {
  const data = load();
  data.balances[to] = (data.balances[to] ?? 0) + amount;
  data.balances[from] -= amount;
  data.payments.push({ reference, from, to, amount });
  writeFileSync('data.json', JSON.stringify(data));
}
