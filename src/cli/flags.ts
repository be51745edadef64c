import { InvalidArgumentError } from 'commander';

export function wholeNumber(least: number, most: number): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed) && Number(typed) >= least && Number(typed) <= most) return Number(typed);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** The number of an issue or a pull request, with or without `#`. */
export function numberOnGitHub(typed: string): number {
  return wholeNumber(1, 2 ** 31 - 1)(typed.replace(/^#/, ''));
}

export function timeOfDay(typed: string): string {
  if (/^([01]?\d|2[0-3]):[0-5]\d$/.test(typed)) return typed;
  throw new InvalidArgumentError('It must be a 24-hour time such as 07:30.');
}

export function shard(typed: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(typed) ? typed.split('/').map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be like 2/8: the second of eight shards.');
}

export function repeated(typed: string, earlier: string[] = []): string[] {
  return [...earlier, typed];
}
