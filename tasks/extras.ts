import * as z from 'zod';
import { formatVersionSchema } from '../src/records/format.js';
import { goalSchema } from './goal.js';
import { commissionSchema } from './hard/commission.js';
import { mishapSchema } from './mishaps.js';

/** The `twoloop` key of a task in tau2's format, which tau2 itself ignores. */
export const extrasSchema = z.object({
  formatVersion: formatVersionSchema,
  family: z.string().optional(),
  goal: goalSchema.optional(),
  commission: commissionSchema.optional(),
  mishaps: z.array(mishapSchema).optional(),
});
export type Extras = z.infer<typeof extrasSchema>;
