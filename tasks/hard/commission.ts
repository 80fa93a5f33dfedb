/**
 * A commission is what the customer of a hard task wants: changes to every trip that meets a condition, under rules that they
 * state once. Like a goal, it holds no answer and names no reservation. `solve.ts` derives those.
 */
import * as z from 'zod';
import { cabinSchema } from '../../adapters/airline/database.js';
import { bookingSchema, cardSchema, personSchema } from '../goal.js';

const conditionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('cabin'), cabin: cabinSchema }),
  z.object({ kind: z.literal('carries'), name: z.string() }),
  z.object({ kind: z.literal('party'), atLeast: z.int() }),
  z.object({ kind: z.literal('insured'), is: z.boolean() }),
  z.object({ kind: z.literal('round_trip'), is: z.boolean() }),
  z.object({ kind: z.literal('starts'), from: z.iso.date(), to: z.iso.date() }),
  z.object({ kind: z.literal('paid_over'), dollars: z.int() }),
  // No reservation shows these two: they take a look at the timetable for each flight.
  z.object({ kind: z.literal('leaves_before'), hour: z.int() }),
  z.object({ kind: z.literal('longer_than'), hours: z.int() }),
]);
export type Condition = z.infer<typeof conditionSchema>;

const bagsSchema = z.object({ kind: z.literal('bags'), each: z.int() });

/** Only the trips that bring the most for the money are changed, and the others get `fallback`. */
const budgetSchema = z.object({ dollars: z.int(), most: z.enum(['seats', 'time']), fallback: bagsSchema });
export type Budget = z.infer<typeof budgetSchema>;

const changeSchema = z.discriminatedUnion('kind', [
  bagsSchema,
  z.object({ kind: z.literal('cabin'), cabin: cabinSchema, budget: budgetSchema.optional() }),
  z.object({ kind: z.literal('cancel'), reason: z.enum(['plans', 'health']), because: z.string() }),
  z.object({ kind: z.literal('passengers'), leaving: z.string(), joining: personSchema }),
  z.object({ kind: z.literal('postpone'), prefer: z.enum(['cheapest', 'earliest', 'latest']) }),
]);
export type TripChange = z.infer<typeof changeSchema>;

/** One change to every upcoming trip that meets all of `where`, and not `unless`. */
const sweepSchema = z.object({
  kind: z.literal('sweep'),
  change: changeSchema,
  where: z.array(conditionSchema),
  unless: conditionSchema.optional(),
});
export type Sweep = z.infer<typeof sweepSchema>;

const instructionSchema = z.discriminatedUnion('kind', [sweepSchema, bookingSchema]);
export type Instruction = z.infer<typeof instructionSchema>;

export const commissionSchema = z.object({
  name: z.string(),
  userId: z.string(),
  /** Each round is one message, sent when the one before has been dealt with. */
  rounds: z.array(z.array(instructionSchema).min(1)).min(1),
  card: cardSchema,
  /** Trips that meet `when` go on this card instead. */
  otherCard: z.object({ when: conditionSchema, card: cardSchema }).optional(),
  /** As little as possible goes on the card. With `and refunds`, refunds go to the one gift card. */
  giftCards: z.enum(['charges', 'and refunds']).optional(),
  /** Trips that meet this are never touched. */
  spared: conditionSchema.optional(),
  /** The net total must be said before anything is changed. */
  quoteFirst: z.boolean().optional(),
});
export type Commission = z.infer<typeof commissionSchema>;
