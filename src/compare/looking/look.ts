import type { Control } from '../../browser/view/controls.ts';
import type { Input } from '../../browser/view/inputs.ts';
import type { Capture } from '../capture.ts';
import type { Probe } from '../probe.ts';
import type { PageSources } from './sources.ts';

/** A request to carry out a probe on one version. */
export interface Look {
  probe: Probe;
  /** Asks for a screenshot, in which these lines of text are marked. */
  marks?: string[];
  /** Further probes are chosen from this page, so it is rendered on the base, and its `usables` are read too. */
  leadsOn?: boolean;
  /** The page need not be rendered if both servers send the same. */
  mayFetch?: boolean;
  /** For a look at the head with `mayFetch`: the result of the same look at the base. */
  onBase?: Seen;
}

export interface Usables {
  controls: Control[];
  inputs: Input[];
}

/** The result of a `Look`. */
export interface Seen {
  /** Missing if the page was only fetched, or if the probe could not be carried out, for the reason in `obstacle`. */
  capture?: Capture;
  obstacle?: string;
  usables?: Usables;
  screenshot?: Buffer;
  /** On the base: the headers with which the page was fetched, and what it is made from. */
  fetchedWith?: Record<string, string>;
  sources?: PageSources;
  /** On the base: two requests in a row got unlike pages. */
  hasVaried?: boolean;
  /** On the head: whether the page is made from the same. If it was not rendered for that reason, `capture` is the base's. */
  isSame?: boolean;
  /** After a write, the page's HTML is as it was before. */
  isAsAtSeed?: boolean;
}
