import { type Part, steadyName } from '../results/outline.ts';

/** What a page shows apart from its rows of data, with numbers and dates masked. */
export interface Screen {
  title: string;
  headings: string[];
  /** The names of its fields and columns. */
  fields: string[];
  buttons: string[];
  lines: string[];
}

/** What is read from a page, or from one of its frames. */
export interface Reading {
  title: string;
  parts: Part[];
  /** The outline lacks those that stand in an article. */
  mainHeadings: string[];
  lines: string[];
}

export const NO_SCREEN: Screen = { title: '', headings: [], fields: [], buttons: [], lines: [] };

const LAYOUT = /^(navigation|header|footer|sidebar)\n/;
/** It changes while the crawl goes on, and so would make one page look like two. */
const TIME_AGO = /^((just )?now|yesterday|.{1,25} ago)$/i;

export function screenFrom(readings: Reading[]): Screen {
  const steady = (texts: string[]): string[] => [...new Set(texts.map(steadyName).filter(Boolean))];
  const parts = readings.flatMap((reading) => reading.parts);
  const own = parts.filter(
    ({ within, place }) => !within?.some((id) => LAYOUT.test(id)) && !place?.endsWith('[value]'),
  );
  const named = (among: Part[], ...kinds: string[]): string[] =>
    among.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
  const headings = [...readings.flatMap(({ mainHeadings }) => mainHeadings), ...named(parts, 'heading')];
  return {
    title: steadyName(readings[0]?.title ?? ''),
    headings: steady(headings),
    fields: steady(named(own, 'field', 'column')),
    buttons: steady(named(own, 'button')),
    lines: steady(readings.flatMap(({ lines }) => lines)).filter((line) => !TIME_AGO.test(line)),
  };
}

export function structureOf({ fields }: Screen): string {
  return fields.toSorted().join('\n');
}
