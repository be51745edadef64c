import type { Config } from '../config/resolve.ts';
import { directDriver } from './direct/direct-driver.ts';
import type { DriverDefinition } from './driver.ts';
import { claudeDriver } from './panel/claude/claude-driver.ts';

const DRIVERS: Record<Config['driver'], DriverDefinition> = { claude: claudeDriver, direct: directDriver };

export function driverDefinition({ driver }: Config): DriverDefinition {
  return DRIVERS[driver];
}
