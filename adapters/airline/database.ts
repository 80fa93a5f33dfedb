/** The airline's records, in tau2-bench's format. */
import * as z from 'zod';

export const CABINS = ['basic_economy', 'economy', 'business'] as const;
export const cabinSchema = z.enum(CABINS);
export type Cabin = z.infer<typeof cabinSchema>;
export const flightTypeSchema = z.enum(['one_way', 'round_trip']);
export const insuranceSchema = z.enum(['yes', 'no']);

export const NOW = '2024-05-15T15:00:00';
export const BAG_FEE = 50;
export const INSURANCE_FEE = 30;

export const AIRPORTS: Readonly<Record<string, string>> = {
  SFO: 'San Francisco',
  JFK: 'New York',
  LAX: 'Los Angeles',
  ORD: 'Chicago',
  DFW: 'Dallas',
  DEN: 'Denver',
  SEA: 'Seattle',
  ATL: 'Atlanta',
  MIA: 'Miami',
  BOS: 'Boston',
  PHX: 'Phoenix',
  IAH: 'Houston',
  LAS: 'Las Vegas',
  MCO: 'Orlando',
  EWR: 'Newark',
  CLT: 'Charlotte',
  MSP: 'Minneapolis',
  DTW: 'Detroit',
  PHL: 'Philadelphia',
  LGA: 'LaGuardia',
};

const byCabinSchema = z.object({ basic_economy: z.number(), economy: z.number(), business: z.number() });
const openDaySchema = z.object({
  status: z.literal('available'),
  available_seats: byCabinSchema,
  prices: byCabinSchema,
});
export type OpenDay = z.infer<typeof openDaySchema>;
const flightDaySchema = z.discriminatedUnion('status', [
  openDaySchema,
  z.looseObject({ status: z.enum(['landed', 'cancelled', 'delayed', 'flying', 'on time']) }),
]);
export type FlightDay = z.infer<typeof flightDaySchema>;

const flightSchema = z.object({
  flight_number: z.string(),
  origin: z.string(),
  destination: z.string(),
  scheduled_departure_time_est: z.string(),
  /** Ends in `+1` when the flight lands on the next day. */
  scheduled_arrival_time_est: z.string(),
  dates: z.record(z.string(), flightDaySchema),
});
export type Flight = z.infer<typeof flightSchema>;

const passengerSchema = z.object({ first_name: z.string(), last_name: z.string(), dob: z.string() });
export type Passenger = z.infer<typeof passengerSchema>;

const paymentMethodSchema = z.discriminatedUnion('source', [
  z.object({ source: z.literal('credit_card'), id: z.string(), brand: z.string(), last_four: z.string() }),
  z.object({ source: z.enum(['gift_card', 'certificate']), id: z.string(), amount: z.number() }),
]);
export type PaymentMethod = z.infer<typeof paymentMethodSchema>;

const customerSchema = z.object({
  user_id: z.string(),
  name: z.object({ first_name: z.string(), last_name: z.string() }),
  address: z.record(z.string(), z.string().nullable()),
  email: z.string(),
  dob: z.string(),
  payment_methods: z.record(z.string(), paymentMethodSchema),
  saved_passengers: z.array(passengerSchema),
  membership: z.enum(['regular', 'silver', 'gold']),
  reservations: z.array(z.string()),
});
export type Customer = z.infer<typeof customerSchema>;

const legSchema = z.object({
  flight_number: z.string(),
  origin: z.string(),
  destination: z.string(),
  date: z.string(),
  price: z.number(),
});
export type Leg = z.infer<typeof legSchema>;

const paymentSchema = z.object({ payment_id: z.string(), amount: z.number() });
export type Payment = z.infer<typeof paymentSchema>;

const reservationSchema = z.object({
  reservation_id: z.string(),
  user_id: z.string(),
  origin: z.string(),
  destination: z.string(),
  flight_type: flightTypeSchema,
  cabin: cabinSchema,
  flights: z.array(legSchema),
  passengers: z.array(passengerSchema),
  payment_history: z.array(paymentSchema),
  created_at: z.string(),
  total_baggages: z.number(),
  nonfree_baggages: z.number(),
  insurance: insuranceSchema,
  status: z.literal('cancelled').nullish(),
});
export type Reservation = z.infer<typeof reservationSchema>;

export const databaseSchema = z.object({
  flights: z.record(z.string(), flightSchema),
  users: z.record(z.string(), customerSchema),
  reservations: z.record(z.string(), reservationSchema),
});
export type Database = z.infer<typeof databaseSchema>;
