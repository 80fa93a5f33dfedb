/** The airline's records, as its tools return them. */

export const CABINS = ['basic_economy', 'economy', 'business'] as const;
export type Cabin = (typeof CABINS)[number];

export interface Passenger {
  first_name: string;
  last_name: string;
  dob: string;
}

export type Method =
  | { source: 'credit_card'; id: string; brand: string; last_four: string }
  | { source: 'gift_card' | 'certificate'; id: string; amount: number };

export interface Payment {
  payment_id: string;
  amount: number;
}

export interface User {
  user_id: string;
  name: { first_name: string; last_name: string };
  email: string;
  dob: string;
  membership: 'regular' | 'silver' | 'gold';
  payment_methods: Record<string, Method>;
  saved_passengers: Passenger[];
  reservations: string[];
}

export interface Route {
  origin: string;
  destination: string;
}

export interface FlightRef {
  flight_number: string;
  date: string;
}

export interface Leg extends Route, FlightRef {
  /** For one passenger. */
  price: number;
}

export interface Reservation extends Route {
  reservation_id: string;
  flight_type: 'one_way' | 'round_trip';
  cabin: Cabin;
  flights: Leg[];
  passengers: Passenger[];
  payment_history: Payment[];
  created_at: string;
  total_baggages: number;
  nonfree_baggages: number;
  insurance: 'yes' | 'no';
  status?: 'cancelled' | null;
}

/** A flight that can be booked. An arrival time ends in `+1` when it is on the next day. */
export interface Offer extends Route, FlightRef {
  scheduled_departure_time_est: string;
  scheduled_arrival_time_est: string;
  available_seats: Record<Cabin, number>;
  prices: Record<Cabin, number>;
}

/** The arguments of the writes. Each tool takes some of them. */
export interface WriteArguments {
  reservation_id: string;
  cabin: Cabin;
  flights: FlightRef[];
  passengers: Passenger[];
  payment_id: string;
  payment_methods: Payment[];
  total_baggages: number;
  amount: number;
}
