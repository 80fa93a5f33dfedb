import { attend } from '../attend.js';
import type { CommandHandler } from '../command.js';
import { launchGate } from '../../app/launch.js';

export const run: CommandHandler = attend(launchGate);
