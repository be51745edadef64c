import { signInByHand } from '../../browser/auth/by-hand.ts';
import { savedLoginFile, sectionsOf } from '../../config/accounts.ts';
import { traitsOf } from '../../config/driver-traits.ts';
import { loadConfig } from '../../config/load.ts';
import { describeUnknownSection } from '../../config/problems.ts';
import { ensureApp } from '../../recovery/ensure-app.ts';
import { saveLogin } from '../../state/folder.ts';
import { SetupError } from '../../system/errors.ts';
import { ask } from '../ask.ts';
import { EXIT, interruptSignal } from '../exit.ts';
import { print, shown, warn } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

export async function login(section: string, flags: ConfigFlag): Promise<number> {
  const config = await loadConfig(flags.config, { mayLackRoutes: true });
  const sections = sectionsOf(config);
  if (!sections.includes(section)) throw new SetupError(describeUnknownSection(section, sections));

  const signal = interruptSignal();
  await using _app = await ensureApp(config, signal, { say: print });
  const question = 'Sign in in the window. Then press Enter here, or close the window.';
  const session = await signInByHand(config, section, { signal, untilDone: (over) => ask(question, '', over), warn });
  const file = savedLoginFile(config, section);
  saveLogin(config.stateDir, file, session);

  print(`\nSaved the session of ${section} in ${shown(file)}, which only you can read.`);
  if (Object.hasOwn(config.auth.storageState, section))
    warn(`Remove auth.storageState.${section}, which takes priority over the saved session.`);
  if (!traitsOf(config).hasOwnBrowser)
    warn(
      'Only the direct driver, flows and discover use the saved session. The claude driver works in your own Chrome.',
    );
  return EXIT.ok;
}
