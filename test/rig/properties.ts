import * as fc from 'fast-check';

/** Checks a property on the same samples each time. The last argument is the check. */
export function forAll(...arbitrariesAndCheck) {
  return fc.assert(fc.property(...arbitrariesAndCheck), { seed: 1, numRuns: 200 });
}
