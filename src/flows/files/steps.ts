// The steps of a recording, as a file and claude both write them.
import { z } from 'zod';
import { suggest } from '../../config/problems.ts';
import { ROLES } from './roles.ts';

const POINTER_ACTIONS = ['click', 'dblclick', 'hover', 'check', 'uncheck', 'drag'] as const;
const ELEMENT_ACTIONS = [...POINTER_ACTIONS, 'fill', 'select', 'press', 'upload'] as const;
const VERBS = ['goto', 'reload', 'run', 'expect', ...ELEMENT_ACTIONS] as const;
const EXPECTATIONS = ['visible', 'absent', 'text', 'value', 'checked', 'count', 'url'] as const;
const WAYS = ['role', 'text', 'label', 'testId', 'css'] as const;
export const MAX_STEPS = 200;

type ElementAction = (typeof ELEMENT_ACTIONS)[number];
export type Verb = (typeof VERBS)[number];

/** How to find an element. It has one of the first five keys. */
export interface Target {
  role?: string;
  text?: string;
  label?: string;
  testId?: string;
  css?: string;
  name?: string;
  has?: string;
  in?: Target;
  /** The `iframe` that it is in, or its selector. */
  frame?: Target | string;
  /** From 0. */
  nth?: number;
}

// A file's values are all read as text, so that 30.00 keeps its zeros. claude's come as JSON.
const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'it must be text' }).transform(String);
const text = scalar.pipe(z.string().regex(/\S/, { error: 'it is empty. A text that begins with # needs quotes' }));
const flag = scalar.pipe(z.stringbool({ error: 'it must be true or false' }));
const whole = scalar.pipe(z.string().regex(/^\d{1,6}$/, { error: 'it must be a whole number' })).transform(Number);
const texts = z.preprocess((given) => [given].flat(), z.array(text));
const word = z.string({ error: 'it must be text' }).trim().min(1, { error: 'it is empty' });

/** The keys that both a text's front matter and a recording may have. */
export const SETTINGS = { as: word, start: word, lock: word, draft: flag, ignore: texts };

/** Like `z.strictObject`, and it suggests the key that was meant. */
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
  .pipe(z.enum(ROLES, { error: ({ input }) => `${input} is no ARIA role. ${suggest(`${input}`, ROLES)}` }));

const target: z.ZodType<Target> = z.lazy(() =>
  keysOf(
    {
      role,
      name: text,
      text,
      label: text,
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
    .refine((one) => WAYS.filter((way) => way in one).length === 1, `it needs exactly one of ${WAYS.join(', ')}`)
    .refine((one) => !one.name || one.role, 'name goes with role'),
);

const fields = keysOf(
  {
    goto: text,
    /** The section as which a `goto` opens its page, in place of the flow's own. */
    as: text,
    reload: scalar
      .pipe(z.string().regex(/^(true|yes)?$/i, { error: 'write it as reload: true' }))
      .transform(() => true as const),
    run: text,
    ...(Object.fromEntries(ELEMENT_ACTIONS.map((action) => [action, target])) as Record<ElementAction, typeof target>),
    expect: z.enum(EXPECTATIONS, { error: `it must be one of ${EXPECTATIONS.join(', ')}` }),
    target,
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

function mistakeIn(step: Step): string | undefined {
  const verbs = VERBS.filter((verb) => verb in step);
  if (verbs.length > 1) return `it has both ${verbs.join(' and ')}. Make each a step of its own`;
  if (verbs.length === 0) return `it needs one of ${VERBS.join(', ')}`;
  const { expect, value } = step;
  const name = expect ? `expect: ${expect}` : verbOf(step);
  const takesValue = /^(fill|select|press|upload|expect: (text|value|count|url|checked))$/.test(name);
  const takesTarget = expect !== undefined && expect !== 'url';
  if (value === undefined && takesValue && expect !== 'checked') return `${name} needs a value`;
  if (value !== undefined && !takesValue) return `${name} takes no value`;
  if (!step.target && takesTarget && expect !== 'text') return `${name} needs a target`;
  if (step.target && !takesTarget) return `${name} takes no target`;
  if (step.as && !step.goto) return 'as goes with goto';
  if (Boolean(step.to) !== Boolean(step.drag)) return 'drag and to go together';
  if (Array.isArray(value) && !step.select && !step.upload) return `${name} takes one value, not a list`;
  if (takesValue && !step.fill && expect !== 'value' && value?.toString().trim() === '') return `${name} needs a value`;
  if (expect === 'count' && !/^\d+$/.test(`${value}`)) return `${name} needs a whole number as its value`;
  if (expect === 'checked' && !/^(true|false)$/.test(`${value ?? true}`)) return `${name} takes true or false`;
  const ofAction =
    expect && (['dialog', 'opens', 'closes', 'download', 'refused', 'optional'] as const).find((key) => step[key]);
  return ofAction ? `${ofAction} is for actions, not for an expectation` : undefined;
}

export function verbOf(step: Step): Verb {
  return VERBS.find((verb) => verb in step) ?? 'reload';
}

/** The element that the step acts on, or looks at. */
export function targetOf(step: Step): Target | undefined {
  return step.target ?? ELEMENT_ACTIONS.map((action) => step[action]).find(Boolean);
}

export function isNavigation(step: Step): boolean {
  return step.goto !== undefined || step.reload !== undefined;
}

/** Whether it holds on any page that lacks its element, such as one that is still loading. */
export function expectsNothing({ expect, value }: Step): boolean {
  return expect === 'absent' || (expect === 'count' && Number(value) === 0);
}
