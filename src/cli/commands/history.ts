import { UsageError } from '../../core/errors.js';
import type { CommandHandler } from '../command.js';

export const run: CommandHandler = () => Promise.reject(new UsageError('history is not built yet.'));
