import { attend } from '../attend.js';
import type { CommandHandler } from '../command.js';
import { launchCompare } from '../../app/launch.js';

export const run: CommandHandler = attend(launchCompare);
