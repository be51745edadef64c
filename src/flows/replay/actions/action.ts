import type { Locator } from 'playwright-core';
import type { Step } from '../../files/steps.ts';
import type { Player } from '../player.ts';

export interface Action {
  /** The step, with its placeholders filled in. */
  step: Step;
  element: Locator;
  /** Whether the element is an enabled button, a native field or a native select. These take the fewest calls. */
  isPlain: boolean;
  player: Player;
  timeout: number;
}
