import type { Control } from '../../browser/view/controls.ts';
import type { Input } from '../../browser/view/inputs.ts';
import type { Capture } from '../capture.ts';
import type { Probe } from '../probe.ts';

/** A request to carry out a probe on one version. */
export interface Look {
  probe: Probe;
  /** Asks for a screenshot, in which these lines of text are marked. */
  marks?: string[];
  /** Asks for the page's controls and inputs too. */
  listsUsables?: boolean;
}

export interface Usables {
  controls: Control[];
  inputs: Input[];
}

/** The result of a `Look`. */
export interface Seen {
  /** Missing if the probe could not be carried out, for the reason in `obstacle`. */
  capture?: Capture;
  obstacle?: string;
  usables?: Usables;
  screenshot?: Buffer;
}
