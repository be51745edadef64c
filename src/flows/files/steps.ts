// The schema of a recording's steps. It reads both a `.flow.yaml` and the JSON that claude sends.
import { z } from 'zod';
import { suggest } from '../../config/problems.ts';
import { isRememberedName, rememberedNamesIn } from './placeholders.ts';

const POINTER_ACTIONS = ['click', 'dblclick', 'hover', 'check', 'uncheck', 'drag'] as const;
const ELEMENT_ACTIONS = [...POINTER_ACTIONS, 'fill', 'select', 'press', 'upload', 'submit'] as const;
const VERBS = ['goto', 'reload', 'run', 'expect', 'remember', 'mail', ...ELEMENT_ACTIONS] as const;
const EXPECTATIONS = [
  'visible',
  'absent',
  'text',
  'value',
  'checked',
  'count',
  'url',
  'change',
  'order',
  'unchanged',
  'differs',
] as const;
const FINDER_KEYS = ['role', 'text', 'label', 'field', 'testId', 'css'] as const;
export const MAX_STEPS = 200;

/** The roles of WAI-ARIA 1.2 that an element can have. A misspelled role would match nothing, so `absent` would always pass. */
export const ROLES = `
  alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid gridcell
  group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem menuitemcheckbox
  menuitemradio meter navigation none note option paragraph presentation progressbar radio radiogroup region row rowgroup
  rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch tab table
  tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`
  .trim()
  .split(/\s+/);

type ElementAction = (typeof ELEMENT_ACTIONS)[number];
export type Verb = (typeof VERBS)[number];

/** How to find an element. It has exactly one of `role`, `text`, `label`, `field`, `testId` and `css`. The rest narrow the search. */
export interface ElementQuery {
  role?: string;
  text?: string;
  label?: string;
  /** A field's `name` attribute. It may have a `label` beside it, for when no field has that name. */
  field?: string;
  testId?: string;
  css?: string;
  name?: string;
  has?: string;
  in?: ElementQuery;
  /** A locator or a CSS selector for the `iframe` that contains the element. */
  frame?: ElementQuery | string;
  /** The index of the match to use, from 0, if several elements match. */
  nth?: number;
}

/** Which mail to open. `subject` is a part of the subject. */
export interface MailQuery {
  to: string;
  subject?: string;
}

// A file's values are all read as text, so that 30.00 keeps its zeros. claude sends real numbers and booleans.
const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'it must be text' }).transform(String);
const text = scalar.pipe(z.string().regex(/\S/, { error: 'it is empty. A text that begins with # needs quotes' }));
const flag = scalar.pipe(z.stringbool({ error: 'it must be true or false' }));
const whole = scalar.pipe(z.string().regex(/^\d{1,6}$/, { error: 'it must be a whole number' })).transform(Number);
const texts = z.preprocess((given) => [given].flat(), z.array(text));
const word = z.string({ error: 'it must be text' }).trim().min(1, { error: 'it is empty' });
const rememberedName = word.refine(isRememberedName, {
  error: 'it must be one word with no braces, such as total, and not unique or env',
});
const mailAddress = text.pipe(z.string().regex(/^[^<>,;]*$/, { error: 'it must be one address, with no name' }));
const amount = scalar
  .transform((given) => given.trim().replace(/^[−–]/, '-'))
  .pipe(
    z.string().regex(/^[-+]?\d{1,15}(\.\d{1,12})?$/, { error: 'it must be a plain number, such as -25 or 1234.50' }),
  )
  .transform((given) => Number(given) || 0);

/** The settings that both a `.flow.md`'s front matter and a `.flow.yaml` may have. */
export const SETTINGS = {
  as: word,
  start: word,
  lock: word,
  clock: word,
  timezone: word,
  draft: flag,
  ignore: texts,
  fromSeed: flag,
  finding: z.enum(['error', 'warning'], { error: 'it must be error or warning' }),
};

/** Like `z.strictObject`, but the error for an unknown key suggests the nearest known one. */
export function keysOf<Shape extends z.ZodRawShape>(shape: Shape, example: string) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `${issue.keys[0]} is not a known key. ${suggest(`${issue.keys[0]}`, Object.keys(shape))}`
        : `it must be like ${example}`,
  });
}

const role = text
  .pipe(z.string().toLowerCase())
  .pipe(z.enum(ROLES, { error: ({ input }) => `${input} is not an ARIA role. ${suggest(`${input}`, ROLES)}` }));

const target: z.ZodType<ElementQuery> = z.lazy(() =>
  keysOf(
    {
      role,
      name: text,
      text,
      label: text,
      field: text,
      testId: text,
      css: text,
      has: text,
      in: target,
      frame: z.union([target, text]),
      nth: whole,
    },
    '{ role: button, name: Save }',
  )
    .partial()
    .refine(
      (one) => FINDER_KEYS.filter((key) => key in one && !(key === 'label' && one.field)).length === 1,
      `it needs exactly one of ${FINDER_KEYS.join(', ')}`,
    )
    .refine((one) => !one.name || one.role, 'name can only be used with role'),
);

const fields = keysOf(
  {
    goto: text,
    /** The section whose account a `goto` uses, in place of the flow's own account. */
    as: text,
    reload: scalar
      .pipe(z.string().regex(/^(true|yes)?$/i, { error: 'write it as reload: true' }))
      .transform(() => true as const),
    run: text,
    ...(Object.fromEntries(ELEMENT_ACTIONS.map((action) => [action, target])) as Record<ElementAction, typeof target>),
    expect: z.enum(EXPECTATIONS, { error: `it must be one of ${EXPECTATIONS.join(', ')}` }),
    remember: rememberedName,
    mail: keysOf({ to: mailAddress, subject: text.optional() }, '{ to: "{unique}@example.com" }'),
    /** The remembered value that `change`, `unchanged` or `differs` compares with. */
    of: rememberedName,
    target,
    /** Picks a part of the target's text, as in "Your code is {code}". */
    pattern: text,
    by: amount,
    to: target,
    value: z.union([scalar, z.array(text)], { error: 'it must be text. Put it in quotes' }),
    dialog: z.union([z.enum(['accept', 'dismiss']), z.strictObject({ accept: scalar })], {
      error: 'it must be accept, dismiss, or { accept: the text for a prompt }',
    }),
    opens: flag,
    closes: flag,
    download: flag,
    refused: flag,
    optional: flag,
    timeout: whole,
    for: whole,
  },
  'click: { role: button, name: Save }',
).partial();

export type Step = z.output<typeof fields>;

export const stepSchema: z.ZodType<Step> = z
  .preprocess((given) => (given === 'reload' ? { reload: true } : given), fields)
  .superRefine((step, context) => {
    const message = context.issues.length === 0 && mistakeIn(step);
    if (message) context.addIssue({ code: 'custom', message });
  });

const OPERAND_NAMES = {
  value: 'a value',
  target: 'a target',
  of: 'of: (the name that was remembered)',
  by: 'by: (the difference, such as -25)',
  pattern: 'a pattern',
};
type Operand = keyof typeof OPERAND_NAMES;
const OPERAND_KEYS = Object.keys(OPERAND_NAMES) as Operand[];

/** The keys that a verb or an expectation needs, and those that it may have. */
const OPERANDS: Partial<Record<Verb | (typeof EXPECTATIONS)[number], { needs?: Operand[]; may?: Operand[] }>> = {
  fill: { needs: ['value'] },
  select: { needs: ['value'] },
  press: { needs: ['value'] },
  upload: { needs: ['value'] },
  remember: { may: ['target', 'pattern'] },
  visible: { needs: ['target'] },
  absent: { needs: ['target'] },
  text: { needs: ['value'], may: ['target'] },
  value: { needs: ['value', 'target'] },
  checked: { needs: ['target'], may: ['value'] },
  count: { needs: ['value', 'target'] },
  url: { needs: ['value'] },
  change: { needs: ['of', 'target', 'by'], may: ['pattern'] },
  order: { needs: ['value', 'target'] },
  unchanged: { needs: ['of', 'target'], may: ['pattern'] },
  differs: { needs: ['of', 'target'], may: ['pattern'] },
};

function mistakeIn(step: Step): string | undefined {
  const verbs = VERBS.filter((verb) => verb in step);
  if (verbs.length > 1) return `it has both ${verbs.join(' and ')}. Make each a step of its own`;
  if (verbs.length === 0) return `it needs one of ${VERBS.join(', ')}`;
  const { expect, value, pattern } = step;
  const name = expect ? `expect: ${expect}` : verbOf(step);
  const { needs = [], may = [] } = OPERANDS[expect ?? verbOf(step)] ?? {};
  const lacking = needs.find((key) => step[key] === undefined);
  if (lacking) return `${name} needs ${OPERAND_NAMES[lacking]}`;
  const surplus = OPERAND_KEYS.find((key) => step[key] !== undefined && ![...needs, ...may].includes(key));
  if (surplus) return `${name} takes no ${/^(of|by)$/.test(surplus) ? `"${surplus}"` : surplus}`;
  if (step.as && !step.goto) return '"as" can only be used with goto';
  if (Boolean(step.to) !== Boolean(step.drag))
    return 'drag needs to: (the drop target), and to: can only be used with drag';
  if (expect === 'order' && new Set([value].flat()).size < 2)
    return `${name} needs a list of at least two different texts as its value, such as [Ada, Bob]`;
  if (Array.isArray(value) && !step.select && !step.upload && expect !== 'order')
    return `${name} takes one value, not a list`;
  if (!step.fill && expect !== 'value' && value?.toString().trim() === '') return `${name} needs a value`;
  if (expect === 'count' && !/^\d+$/.test(`${value}`)) return `${name} needs a whole number as its value`;
  if (expect === 'checked' && !/^(true|false)$/.test(`${value ?? true}`)) return `${name} takes true or false`;
  if (step.remember && !step.target && !pattern) return `${name} needs a target, a pattern, or both`;
  const placeholder = `{${step.remember ?? step.of}}`;
  if (pattern && (pattern.split(placeholder).length !== 2 || pattern.trim() === placeholder))
    return `pattern needs ${placeholder} once, with the words beside it, such as "Your code is ${placeholder}"`;
  const actionOption =
    !isAction(step) &&
    (['dialog', 'opens', 'closes', 'download', 'refused', 'optional'] as const).find((key) => step[key]);
  return actionOption ? `${actionOption} is for actions, not for ${expect ? 'an expectation' : name}` : undefined;
}

export function verbOf(step: Step): Verb {
  return VERBS.find((verb) => verb in step) ?? 'reload';
}

/** The element that the step acts on, or looks at. */
export function targetOf(step: Step): ElementQuery | undefined {
  return step.target ?? ELEMENT_ACTIONS.map((action) => step[action]).find(Boolean);
}

/** Whether the step checks the app. `mail` does: it fails if no mail has come. */
export function isExpectation(step: Step): boolean {
  return step.expect !== undefined || step.mail !== undefined;
}

/** Whether the step does something in the app. The other steps only look. */
export function isAction(step: Step): boolean {
  return !isExpectation(step) && step.remember === undefined;
}

/** Whether the step expects that a remembered value has stayed. Such a step also passes if nothing has happened. */
export function expectsNoChange({ expect, by }: Step): boolean {
  return expect === 'unchanged' || by === 0;
}

/** The remembered names that the step has as placeholders. In a pattern, a name only marks a place. */
export function namesIn(step: Step): string[] {
  return rememberedNamesIn({ ...step, pattern: undefined });
}

export function isNavigation(step: Step): boolean {
  return step.goto !== undefined || step.reload !== undefined;
}

/** Whether the step expects an element to be missing. Such a step also passes on a page that is still loading. */
export function expectsNothing({ expect, value }: Step): boolean {
  return expect === 'absent' || (expect === 'count' && Number(value) === 0);
}
