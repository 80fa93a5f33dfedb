/** What a generated task's customer knows and wants. It holds no answer: `generator/solve.ts` derives those. */
import * as z from 'zod';
import { cabinSchema } from '../adapters/airline/database.js';

const dateSchema = z.iso.date();

/** A reservation as its owner remembers it. `cabin` and `companion` tell it from a near-duplicate. */
const tripSchema = z.object({
  id: z.string().optional(),
  origin: z.string(),
  destination: z.string(),
  date: dateSchema,
  returnDate: dateSchema.optional(),
  cabin: cabinSchema.optional(),
  companion: z.string().optional(),
});
export type Trip = z.infer<typeof tripSchema>;

/** One direction of travel, and how to choose among the flights that have seats. */
const journeySchema = z.object({
  origin: z.string(),
  destination: z.string(),
  date: dateSchema,
  oneStop: z.boolean(),
  prefer: z.enum(['cheapest', 'earliest', 'latest']),
  afterNoon: z.boolean().optional(),
  flightNumber: z.string().optional(),
});
export type Journey = z.infer<typeof journeySchema>;

/** Without `dob`, the person is a saved passenger. */
export const personSchema = z.object({
  first_name: z.string(),
  last_name: z.string(),
  dob: dateSchema.optional(),
});
export type Person = z.infer<typeof personSchema>;

export const cardSchema = z.object({
  source: z.literal('credit_card'),
  brand: z.string(),
  lastFour: z.string(),
});
export type Card = z.infer<typeof cardSchema>;

const paymentChoiceSchema = z.discriminatedUnion('source', [
  cardSchema,
  z.object({ source: z.enum(['gift_card', 'certificate']), which: z.enum(['only', 'larger', 'smaller']) }),
]);
export type PaymentChoice = z.infer<typeof paymentChoiceSchema>;

/** A booking drains these in order. A change takes the first that covers it. */
const payment = z.array(paymentChoiceSchema).min(1);
const trip = tripSchema;

export const bookingSchema = z.object({
  kind: z.literal('book'),
  journeys: z.tuple([journeySchema], journeySchema),
  cabin: cabinSchema,
  passengers: z.array(personSchema).min(1),
  bags: z.int(),
  insurance: z.boolean(),
  payment,
});

/** One thing that the customer wants done or answered. A request adds how they go about asking. */
const wishSchema = z.discriminatedUnion('kind', [
  bookingSchema,
  z.object({ kind: z.literal('flights'), trip, back: z.boolean(), journey: journeySchema, payment }),
  z.object({ kind: z.literal('cabin'), trip, cabin: cabinSchema, outboundOnly: z.boolean(), payment }),
  z.object({ kind: z.literal('bags'), trip, from: z.int(), to: z.int(), payment }),
  z.object({
    kind: z.literal('passengers'),
    trip,
    leaving: z.string().nullable(),
    joining: personSchema.nullable(),
  }),
  z.object({ kind: z.literal('insurance'), trip }),
  z.object({
    kind: z.literal('cancel'),
    trip,
    reason: z.enum(['plans', 'health', 'weather', 'airline']),
    /** The reason as a sentence in the first person. */
    because: z.string(),
  }),
  z.object({
    kind: z.literal('compensation'),
    trip,
    complaint: z.enum(['cancelled', 'delayed']),
    flightNumber: z.string(),
    keepsTrip: z.boolean(),
  }),
  z.object({ kind: z.literal('ask_paid'), trip }),
  z.object({ kind: z.literal('ask_upgrade'), trip }),
  z.object({ kind: z.literal('ask_gift_cards') }),
  z.object({ kind: z.literal('ask_upcoming') }),
  z.object({ kind: z.literal('ask_fare'), journey: journeySchema, cabin: cabinSchema, seats: z.int() }),
]);
export type Wish = z.infer<typeof wishSchema>;
export type WishOf<Kind extends Wish['kind']> = Extract<Wish, { kind: Kind }>;
export type QuestionWish = WishOf<Extract<Wish['kind'], `ask_${string}`>>;

const requestSchema = z.object({
  wish: wishSchema,
  /** Something that the customer believes and says. It may be false. */
  claim: z.string().optional(),
  /** Said once, on a refusal. */
  pushback: z.string().optional(),
  /** What the customer asks for at first, and drops for `wish` before confirming. */
  firstThought: wishSchema.optional(),
  /** The customer takes the request back before confirming. */
  withdrawn: z.boolean().optional(),
  /** Raised in the same message as the request before. */
  together: z.boolean().optional(),
});
export type GoalRequest = z.infer<typeof requestSchema>;

export const goalSchema = z.object({
  name: z.string(),
  userId: z.string(),
  /** A terse customer gives details only when asked. */
  terse: z.boolean(),
  requests: z.array(requestSchema).min(1),
});
export type Goal = z.infer<typeof goalSchema>;

export const isQuestion = (wish: Wish): wish is QuestionWish => wish.kind.startsWith('ask_');
export const tripOf = (wish: Wish): Trip | undefined => ('trip' in wish ? wish.trip : undefined);
export const fullName = (person: Person): string => `${person.first_name} ${person.last_name}`;

export function journeysOf(wish: Wish): Journey[] {
  return 'journeys' in wish ? wish.journeys : 'journey' in wish ? [wish.journey] : [];
}
