// Collects the lines and fields that hold something like `NaN` or `{{ name }}`, with the context of each.

import { documentLines, isIn, isPartlyIn, type Line, type PageModel } from '../../browser/view/page-model.ts';

export interface Suspect {
  text: string;
  /** The text is probably the title of an issue or a chapter: a link, or a heading on a page of prose. */
  isTitle?: boolean;
  isHeading?: boolean;
  /** The page's address or title says that it is about templates. */
  isAboutTemplates?: boolean;
  /** The text's label: its table column's header, the `<dt>` before it, or its field's name. */
  label: string;
  /** The page also shows the word as code, as a manual does. */
  isAlsoCode?: boolean;
}

const MAX_LENGTH = 160;
const MAX_SUSPECTS = 200;
const SUSPECT =
  /NaN|undefined|null|Infinity|\[object \w+\]|Invalid [Dd]ate|<nil>|<no value>|%!\w?\(|%(\[\d\]|\d\$)?[sdv]\b|\{[{%]|\{\w+[,}]|[$#%]\{|<%|%\(\w+\)|translation|<(bound method|function|QuerySet) | object at |#<[A-Z]|\w@[\da-f]{6,8}\b|System\.|Resource id|0xc000|native code|0001-01-01|None\b/;

export function suspectsIn(model: PageModel): Suspect[] {
  return [...suspectFields(model), ...suspectLines(model)].slice(0, MAX_SUSPECTS);
}

// Finds fields with a value such as `NaN`. A value that is also in the URL's query is a search term, and is skipped.
function suspectFields({ fields, url }: PageModel): Suspect[] {
  const query = [...new URL(url).searchParams.values()];
  return fields
    .filter((field) => /^(text|email|tel|url)$/.test(field.type) && !isIn(field, 'folded'))
    .filter(({ value }) => /^(NaN|undefined|\[object Object\]|Invalid Date)$/.test(value))
    .filter(({ value }) => !query.some((term) => term.includes(value)))
    .map(({ value, name }) => ({ text: value, label: name }));
}

function suspectLines(model: PageModel): Suspect[] {
  const lines = documentLines(model);
  const candidates = lines.filter(({ text }) => text.length <= MAX_LENGTH && SUSPECT.test(text));
  if (candidates.length === 0) return [];

  const code = lines
    .flatMap((line) => [line, ...(line.spans ?? [])])
    .flatMap((piece) => (isIn(piece, 'code') ? piece.text : []))
    .join(' ');
  const hasProse = model.appearance.hasParagraphs || lines.some((line) => isIn(line, 'prose'));
  const { pathname, hash } = new URL(model.url);
  const isAboutTemplates = /template|snippet|macro/i.test(pathname + hash + model.title.replace(/\{.*\}/, ''));
  const labelOf = ({ label = -1 }: Line): string => model.lines[label]?.shownAs ?? model.lines[label]?.text ?? '';

  return candidates.flatMap((line) => {
    const { text, spans } = line;
    const piece = spans?.find((span) => SUSPECT.test(span.text)) ?? line;
    if (isPartlyIn(line, 'writing') || isIn(piece, 'code')) return [];
    const isHeading = isIn(piece, 'heading');
    const isTitle = isIn(piece, 'link') || (isHeading && hasProse);
    const isAlsoCode = code.includes(SUSPECT.exec(text)?.[0] ?? text);
    return { text, isTitle, isHeading, isAboutTemplates, label: labelOf(line).slice(0, 60), isAlsoCode };
  });
}
