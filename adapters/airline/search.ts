import { own } from '../../src/util/json.js';
import type { Flight, OpenDay } from './database.js';
import type { State } from './state.js';

/** A flight that can be booked on one day. */
export type Offer = Omit<Flight, 'dates'> & OpenDay & { date: string };

function offersFrom(state: State, origin: string, date: string, destination?: string): Offer[] {
  return state.flightsFrom(origin).flatMap((flight) => {
    const day = own(flight.dates, date);
    if (day?.status !== 'available' || (destination ?? flight.destination) !== flight.destination) return [];
    return {
      flight_number: flight.flight_number,
      origin,
      destination: flight.destination,
      status: day.status,
      scheduled_departure_time_est: flight.scheduled_departure_time_est,
      scheduled_arrival_time_est: flight.scheduled_arrival_time_est,
      date,
      available_seats: day.available_seats,
      prices: day.prices,
    };
  });
}

export function directOffers(state: State, origin: string, destination: string, date: string): Offer[] {
  return offersFrom(state, origin, date, destination);
}

/** tau2 compares the times as text, `+1` included, and spells the next day without a leading zero. */
export function oneStopOffers(state: State, origin: string, destination: string, date: string): Offer[][] {
  return offersFrom(state, origin, date).flatMap((first) => {
    const arrival = first.scheduled_arrival_time_est;
    const day = arrival.includes('+1') ? `2024-05-${Number(date.slice(-2)) + 1}` : date;
    return offersFrom(state, first.destination, day, destination)
      .filter((second) => second.scheduled_departure_time_est >= arrival)
      .map((second) => [first, second]);
  });
}
