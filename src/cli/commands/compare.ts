import { attend } from '../attend.js';
import type { CommandHandler } from '../command.js';
import { launchCompare } from '../launch.js';

export const run: CommandHandler = attend(launchCompare);
