// The words for how far `explore` has got, shared by the terminal, the report, the dashboard and `learn`.
import type { ExploredForm, Reach } from '../results/reach.ts';
import { oneLine, plural } from '../system/text.ts';

/** In the order of the report: what needs a person comes first. */
export const FORM_OUTCOMES = {
  stuck: { label: 'stuck', tone: 'warn' },
  'kept-off': { label: 'left alone', tone: 'plain' },
  through: { label: 'got through', tone: 'good' },
} as const satisfies Record<ExploredForm['outcome'], object>;

export function countForms({ forms }: Reach, wanted: ExploredForm['outcome']): number {
  return forms.filter(({ outcome }) => outcome === wanted).length;
}

export function describeReach(reach: Reach): string {
  const { screens, forms } = reach;
  const outcomes = `got through ${countForms(reach, 'through')}, stuck on ${countForms(reach, 'stuck')}, left ${countForms(reach, 'kept-off')} alone`;
  return `${plural(screens, 'screen')} and ${plural(forms.length, 'form')}: ${outcomes}. ${describeGuards(reach)}`;
}

/** What the flows cover, and how much is left to explore. */
export function describeGuards({ forms, pending }: Reach): string {
  const guarded = forms.filter(({ flows }) => flows.length > 0);
  const flows = guarded.flatMap((form) => form.flows).length;
  const guards = `${plural(flows, 'flow')} ${flows === 1 ? 'guards' : 'guard'} ${guarded.length} of them.`;
  return pending > 0 ? `${guards} Pages and forms still to do: ${pending}.` : guards;
}

/** Why the form has no flow, or what is wrong with it. Undefined if its flows say all. */
export function remarkOn({ outcome, detail, flows, findings = [], draft }: ExploredForm): string | undefined {
  const why = {
    through: flows.length === 0 ? detail && `no flow, since ${detail}` : detail,
    stuck: `stuck on ${detail}`,
    'kept-off': `left alone, since ${detail}`,
  }[outcome];
  const fault = findings.length > 0 && `found a fault, shown by ${findings.join(', ')}`;
  const remark = [fault, why].filter(Boolean).join('; ');
  return oneLine(draft ? `${remark} (complete the draft ${draft})` : remark) || undefined;
}

/** The form's route, the flows that guard it, and the remark on it. */
export function describeForm(form: ExploredForm): string {
  return `${oneLine(form.route)}  ${[form.flows.join(', '), remarkOn(form)].filter(Boolean).join('; ')}`;
}
