// A fault that shows on only some loads can seem fixed by luck. So the page is loaded equally often with and without the
// patch, and the two counts are compared by Fisher's exact test.
//
// Suppose that the patch does nothing, and the fault shows on k of all 2n loads. Any k loads are then as likely as any
// others, so the chance that all k are among the n loads without the patch is C(n, k) / C(2n, k):
//
//   5 of 5 without the patch, 0 of 5 with it     1 in 252   proved
//   4 of 5, 0 of 5                               1 in 42    more loads are needed
//   8 of 30, 0 of 30                             1 in 437   proved
//   7 of 30, 0 of 30                             1 in 190   reported as unsteady

export const FIRST_LOADS = 5;
export const MAX_LOADS = 30;
const MAX_CHANCE = 1 / 200;

/** Whether luck is ruled out, for a fault seen in `shown` of `loads` loads without the patch and in none with it. */
export function isBeyondChance(shown: number, loads: number): boolean {
  let chance = 1;
  for (let index = 0; index < shown; index++) chance *= (loads - index) / (2 * loads - index);
  return chance <= MAX_CHANCE;
}
