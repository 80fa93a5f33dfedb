import { UsageError } from '../../core/errors.js';
import type { CommandHandler } from '../command.js';

export const run: CommandHandler = () => Promise.reject(new UsageError('compare is not built yet.'));
