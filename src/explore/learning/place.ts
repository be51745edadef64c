import type { Step } from '../../flows/files/steps.ts';
import type { Form, Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';

/** A page that shows the record, and the steps that lead there. */
export interface Place {
  way: Step[];
  route: string;
  screen: Screen;
}

export type EditPlace = Place & { form: Form };

export async function placeAt(tryOut: TryOut, way: Step[]): Promise<Place | undefined> {
  const screen = await tryOut.screenAfter(way);
  return screen && !tryOut.isRefused ? { way, route: tryOut.address, screen } : undefined;
}
