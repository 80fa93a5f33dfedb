/** The 14 tools: what a model is told about each, and how its arguments are checked. */
import * as z from 'zod';
import { type JsonObject, own } from '../../src/util/json.js';
import type { ToolDefinition } from '../../src/protocol.js';
import type { ToolResult } from '../../src/records/transcript.js';
import { calculate } from './calculate.js';
import { AIRPORTS, cabinSchema, flightTypeSchema, insuranceSchema } from './database.js';
import { render, shownReservation as shown } from './render.js';
import { directOffers, oneStopOffers } from './search.js';
import { ToolError, type State } from './state.js';
import {
  book,
  cancel,
  changeBags,
  changeFlights,
  changePassengers,
  dayOf,
  sendCertificate,
} from './writes.js';

interface AirlineTool {
  description: string;
  schema: z.ZodType;
  run(state: State, args: JsonObject): unknown;
}

function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (state: State, args: z.infer<z.ZodObject<Shape, z.core.$strict>>) => unknown,
): AirlineTool {
  const schema = z.strictObject(shape);
  return {
    description,
    schema,
    run(state, args) {
      const parsed = schema.safeParse(args);
      if (parsed.success) return run(state, parsed.data);
      const problems = parsed.error.issues.map(({ path, message }) => [path.join('.'), message]);
      const lines = problems.slice(0, 5).map((parts) => parts.filter(Boolean).join(': '));
      throw new ToolError(`Invalid arguments. ${lines.join('; ')}`);
    },
  };
}

const text = (description: string): z.ZodString => z.string().describe(description);

/** Where tau2 reads `"100"` as 100, so do we: the same calls must earn the same reward. */
function orDigits(schema: z.ZodNumber): z.ZodType<number> {
  const isDigits = (value: unknown): boolean => typeof value === 'string' && /^-?\d+(\.0+)?$/.test(value);
  return z.preprocess((value) => (isDigits(value) ? Number(value) : value), schema);
}

const user_id = text("The customer's user id, such as 'ada_okafor_4821'.");
const reservation_id = text("The reservation's six-character id, such as 'K4T9ZQ'.");
const flight_number = text("The flight's number, such as 'HAT123'.");
const date = text("The day of departure, such as '2024-05-20'.");
const origin = text("The three-letter code of the airport of departure, such as 'DEN'.");
const destination = text("The three-letter code of the airport of arrival, such as 'BOS'.");
const cabin = cabinSchema.describe('The cabin, the same for every flight and passenger.');
const payment_id = text("The id of a payment method in the customer's profile, such as 'gift_card_1234567'.");
const total_baggages = z.int().describe('How many checked bags the reservation has in all.');
const nonfree_baggages = z.int().describe('How many of those bags are beyond the free allowance.');
const flights = z
  .array(z.object({ flight_number, date }))
  .describe('Every flight of the whole trip, in the order flown.');
const passengers = z
  .array(
    z.object({
      first_name: z.string(),
      last_name: z.string(),
      dob: text("The date of birth, such as '1985-11-30'."),
    }),
  )
  .describe('Everyone who travels on the reservation.');
const payment_methods = z
  .array(z.object({ payment_id, amount: orDigits(z.int().describe('The dollars that it pays.')) }))
  .describe('What pays for the booking. The amounts must add up to the whole price.');

const TOOLS: Record<string, AirlineTool> = {
  book_reservation: tool(
    'Books a new reservation and takes payment for its fares, paid bags and insurance.',
    {
      user_id,
      origin,
      destination,
      flight_type: flightTypeSchema.describe('Whether the trip returns to its origin.'),
      cabin,
      flights,
      passengers,
      payment_methods,
      total_baggages: orDigits(total_baggages),
      nonfree_baggages,
      insurance: insuranceSchema.describe('Whether the customer buys travel insurance.'),
    },
    (state, booking) => shown(book(state, booking)),
  ),
  calculate: tool(
    'Works out an arithmetic expression, to two decimal places.',
    { expression: text("Numbers, + - * /, parentheses and spaces, such as '3 * (120 + 45)'.") },
    (_, { expression }) => calculate(expression),
  ),
  cancel_reservation: tool(
    'Cancels a whole reservation and refunds what was paid for it.',
    { reservation_id },
    (state, args) => shown(cancel(state, args.reservation_id)),
  ),
  get_reservation_details: tool(
    'Looks up a reservation: flights, cabin, passengers, bags, insurance and payments.',
    { reservation_id },
    (state, args) => shown(state.reservations.get(args.reservation_id)),
  ),
  get_user_details: tool(
    "Looks up a customer's profile: membership, payment methods, saved passengers and reservation ids.",
    { user_id },
    (state, args) => state.users.get(args.user_id),
  ),
  list_all_airports: tool('Lists the airports that the airline serves, by code and city.', {}, () =>
    Object.entries(AIRPORTS).map(([iata, city]) => ({ iata, city })),
  ),
  search_direct_flight: tool(
    'Finds the nonstop flights that can be booked between two airports on a day, with seats and fares.',
    { origin, destination, date },
    (state, args) =>
      directOffers(state, args.origin, args.destination, args.date).map((offer) => ({
        ...offer,
        date: null,
      })),
  ),
  search_onestop_flight: tool(
    'Finds the pairs of connecting flights that can be booked between two airports on a day.',
    { origin, destination, date },
    (state, args) => oneStopOffers(state, args.origin, args.destination, args.date),
  ),
  send_certificate: tool(
    "Adds a travel certificate to a customer's profile. It cannot be taken back.",
    { user_id, amount: orDigits(z.number().describe("The certificate's value in dollars.")) },
    (state, args) => sendCertificate(state, args.user_id, args.amount),
  ),
  transfer_to_human_agents: tool(
    'Hands the customer to a person. Use it only when they ask for one, or when policy and tools cannot serve them.',
    { summary: text('What the customer needs, for the person who takes over.') },
    () => 'Transfer successful',
  ),
  update_reservation_baggages: tool(
    "Sets a reservation's checked bags, and charges for each paid bag that is added.",
    { reservation_id, total_baggages, nonfree_baggages, payment_id },
    (state, { reservation_id: id, payment_id: payment, ...bags }) =>
      shown(changeBags(state, id, bags, payment)),
  ),
  update_reservation_flights: tool(
    "Sets a reservation's flights and cabin, and charges or refunds the difference. List the flights that stay too.",
    { reservation_id, cabin, flights, payment_id },
    (state, args) =>
      shown(changeFlights(state, args.reservation_id, args.cabin, args.flights, args.payment_id)),
  ),
  update_reservation_passengers: tool(
    "Replaces a reservation's list of passengers with another of the same length.",
    { reservation_id, passengers },
    (state, args) => shown(changePassengers(state, args.reservation_id, args.passengers)),
  ),
  get_flight_status: tool(
    'Tells whether a flight on a day is available, on time, delayed, flying, landed or cancelled.',
    { flight_number, date },
    (state, leg) => dayOf(state, leg).status,
  ),
};

export const WRITE_TOOLS = Object.keys(TOOLS).filter((name) => /^(book|cancel|send|update)_/.test(name));
export const HAND_OFF_TOOLS = ['transfer_to_human_agents'];

/** Keywords that tell a model nothing, and that some providers refuse. */
const NOISE = ['$schema', 'additionalProperties', 'minimum', 'maximum'];

export function toolDefinitions(): ToolDefinition[] {
  return Object.entries(TOOLS).map(([name, { description, schema }]) => {
    const json = JSON.stringify(z.toJSONSchema(schema), (key, value: unknown) =>
      NOISE.includes(key) ? undefined : value,
    );
    return { type: 'function', function: { name, description, parameters: JSON.parse(json) as JsonObject } };
  });
}

/** The tool's value, or its refusal. */
export function runTool(state: State, name: string, args: JsonObject): unknown {
  try {
    return own(TOOLS, name)?.run(state, args) ?? new ToolError(`Tool '${name}' not found.`);
  } catch (error) {
    if (error instanceof ToolError) return error;
    throw error;
  }
}

export function callTool(state: State, name: string, args: JsonObject): ToolResult {
  const result = runTool(state, name, args);
  if (result instanceof ToolError) return { content: `Error: ${result.message}`, error: true };
  return { content: typeof result === 'string' ? result : render(result), error: false };
}
