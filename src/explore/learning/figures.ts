import type { FlowContext } from '../../flows/context.ts';
import type { Step } from '../../flows/files/steps.ts';
import { numberIn } from '../../system/numbers.ts';
import { TryOut } from '../try-out.ts';

const MAX_FIGURES = 3;
const NAMES = ['total', 'second-total', 'third-total'];

/** Steps to play before and after `action`, which check the numbers that it moves on the page at `way`. */
export async function movedFigures(
  context: FlowContext,
  setUp: Step[],
  way: Step[],
  action: Step[],
): Promise<{ before: Step[]; after: Step[] } | undefined> {
  await using tryOut = await TryOut.open(context, way);
  const before = await tryOut.screenAfter([...setUp, ...way]);
  const after = before?.figures.length ? await tryOut.screenAfter([...action, ...way]) : undefined;
  // What moves again with no action, as a clock does, is no total.
  const later = after && (await tryOut.screenAfter(way));
  const moved = (before?.figures ?? []).flatMap(({ target, text }) => {
    const [from, to, then] = [
      { text },
      ...[after, later].map((one) => one?.figures.find((other) => other.target.css === target.css)),
    ].map((figure) => numberIn(figure?.text ?? '', 'en'));
    const isTotal = typeof from === 'number' && typeof to === 'number' && from !== to && to === then;
    return isTotal ? { target, by: Number((to - from).toFixed(6)) } : [];
  });
  const kept = moved.slice(0, MAX_FIGURES);
  if (kept.length === 0) return undefined;
  return {
    before: [...way, ...kept.map(({ target }, index): Step => ({ remember: NAMES[index], target }))],
    after: [...way, ...kept.map(({ target, by }, index): Step => ({ expect: 'change', of: NAMES[index], target, by }))],
  };
}
