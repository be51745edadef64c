#!/usr/bin/env -S bun --no-install
import { main } from '../src/cli/main.ts';

await main(process.argv.slice(2));
