// Validates a step that claude sent, and replaces its snapshot refs with stable locators.
import { Refusal } from '../../agent/tool.ts';
import type { Config } from '../../config/resolve.ts';
import { isOnOtherSite } from '../../config/test-data.ts';
import { MASK } from '../../system/redactor.ts';
import type { PageNode } from '../browser-tools/page-tree.ts';
import type { Flow } from '../files/flow.ts';
import { filledIn, mistakeInPlaceholders, secretNamesIn } from '../files/placeholders.ts';
import { isOfHiddenFile, mistakeInNames, mistakeInStep, otherRolesOf } from '../files/step-rules.ts';
import type { ElementQuery, Step } from '../files/steps.ts';
import { stepSchema, targetOf } from '../files/steps.ts';
import { describeProblem } from '../files/yaml-source.ts';
import { locate } from '../replay/locate.ts';
import type { Player } from '../replay/player.ts';
import { chooseTarget, type Purpose } from './choose-target.ts';

/**
 * `page` is the snapshot that claude saw last, whose refs the step may use. `earlier` are the steps so far, and undefined
 * in the clean-up. Throws a `Refusal`.
 */
export async function readStep(
  sent: Record<string, unknown>,
  page: PageNode,
  player: Player,
  earlier: Step[] | undefined,
): Promise<Step> {
  const { flow, config, policy } = player.context;
  if ('run' in sent) throw new Refusal('A step with run is only for recordings that a person writes.');
  const purpose = {
    isExpectedVisible: sent.expect === 'visible',
    value: sent.expect ? sent.value?.toString() : undefined,
    isRead: Boolean(sent.remember ?? sent.of) || sent.expect === 'order',
  };
  const fields = [];
  for (const [key, field] of Object.entries(sent)) fields.push([key, await withoutRefs(field, page, player, purpose)]);

  const parsed = stepSchema.safeParse(Object.fromEntries(fields));
  if (!parsed.success) throw new Refusal(parsed.error.issues.map(describeProblem).join(' '));
  const step = parsed.data;
  const mistake =
    mistakeInStep(step, config, policy.dir) ?? whyForbidden(step, flow, config) ?? whyUnknown(step, earlier);
  if (mistake) throw new Refusal(mistake);
  for (const target of [targetOf(step), step.to]) if (target) await refuseForeignFrame(target, player);
  return step;
}

async function withoutRefs(field: unknown, page: PageNode, player: Player, purpose: Purpose): Promise<unknown> {
  if (typeof field !== 'object' || field === null) return field;
  if ('in' in field && !('ref' in field)) return { ...field, in: await withoutRefs(field.in, page, player, {}) };
  if (!('ref' in field)) return field;

  const ref = `${field.ref}`;
  const isOnPage =
    /^\w+$/.test(ref) &&
    (await player.tab.page
      .getByRef(ref)
      .count()
      .catch(() => 0)) > 0;
  if (!isOnPage) throw new Refusal(`${ref} is not on the page any more. Use a ref from the page below.`);
  const target = await chooseTarget(ref, page, player, purpose);
  if (target) return target;
  throw new Refusal(
    `Only its position distinguishes ${ref} from other elements. Describe it yourself, with a locator that uses "has" or "in".`,
  );
}

/** A refusal message if the step does something that only a person may record, such as use a new secret. */
function whyForbidden(step: Step, flow: Flow, config: Config): string | undefined {
  const { text, recording } = flow;
  const written = JSON.stringify(step);
  const allowed = secretNamesIn(text ?? recording);
  const secret = secretNamesIn(step).find((name) => !allowed.includes(name));
  if (secret) return `The flow does not name {env.${secret}}, so it cannot be used.`;
  if (step.as && !otherRolesOf(flow, config).includes(step.as)) return `No item of the flow says "as ${step.as}".`;
  if (step.goto && isOfHiddenFile(step.goto, config))
    return 'That address leads to a private file, such as .env, which you may not read.';
  if (written.includes(MASK))
    return `${MASK} is a mask for a secret, so a step cannot use it. Only a flow that has {env.NAME} can use a secret.`;
  if (step.upload && [step.value].flat().some((name) => /(^|[/\\])\.[^/\\]/.test(`${name}`)))
    return 'A hidden file cannot be uploaded.';
  if (text && step.for !== undefined && !text.items[step.for - 1]) return `The flow has no item ${step.for}.`;
  return undefined;
}

function whyUnknown(step: Step, earlier: Step[] | undefined): string | undefined {
  const remembered = [...(earlier ?? []), step].flatMap(({ remember }) => remember ?? []);
  return mistakeInPlaceholders(JSON.stringify(step), earlier && remembered) ?? mistakeInNames(step, earlier);
}

async function refuseForeignFrame(target: ElementQuery, player: Player): Promise<void> {
  const { tab, context, waits } = player;
  const origins = locate(tab.page, filledIn(target, player)).evaluateAll((found) => found.map(() => window.origin));
  const [origin] = await waits.answered(origins.catch(() => []));
  if (origin && isOnOtherSite(origin, context.config))
    throw new Refusal(`That element is in a frame of ${origin}, which is not the app.`);
}
