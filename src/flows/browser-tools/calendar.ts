// Recognises a date picker's days by their numbers, since they are often plain cells with no role of their own.
import type { PageNode } from './page-tree.ts';

const SHORTEST_MONTH = 28;

/** Whether the node's children are the days of a week or of a month. A week may begin with its own number. */
export function holdsDays({ children }: PageNode): boolean {
  const days = children.map(dayOf).filter((day) => day !== undefined);
  const isWeek = children.length === 7 || children.length === 8;
  const run = isWeek && days.length === 8 ? days.slice(1) : days;
  const others = children.filter((child) => dayOf(child) === undefined && shownTextOf(child) !== '');
  const countsUp = run.every((day, index) => {
    const previous = run[index - 1];
    return previous === undefined || day === previous + 1 || (day === 1 && previous >= SHORTEST_MONTH);
  });
  return countsUp && (isWeek ? run.length > 0 && others.length === 0 : run.length >= SHORTEST_MONTH);
}

/** What the node shows. Its name may be a whole date that only a screen reader gets. */
export function shownTextOf({ name, text, children }: PageNode): string {
  return text ?? (children.map(shownTextOf).filter(Boolean).join(' ') || (name ?? ''));
}

// A day may have a short note after its number, such as a price.
function dayOf(node: PageNode): number | undefined {
  const day = Number(/^(\d\d?)( .{1,8})?$/.exec(shownTextOf(node))?.[1]);
  return day >= 1 && day <= 31 ? day : undefined;
}
