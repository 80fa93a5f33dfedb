/** The airline's reads. */
import type { Call } from '../loop/tools.js';
import type { FlightRef, Route } from './types.js';

type Day = Route & { date: string };

export const airportList: Call = { name: 'list_all_airports', arguments: {} };

export const profile = (id: string): Call => ({ name: 'get_user_details', arguments: { user_id: id } });

export const details = (id: string): Call => ({
  name: 'get_reservation_details',
  arguments: { reservation_id: id },
});

export const refOf = ({ flight_number, date }: FlightRef): FlightRef => ({ flight_number, date });

export const status = (flight: FlightRef): Call => ({
  name: 'get_flight_status',
  arguments: { ...refOf(flight) },
});

export const direct = ({ origin, destination, date }: Day): Call => ({
  name: 'search_direct_flight',
  arguments: { origin, destination, date },
});

export const oneStop = (day: Day): Call => ({ ...direct(day), name: 'search_onestop_flight' });

export const searches = (day: Day): Call[] => [direct(day), oneStop(day)];

export const calculation = (expression: string): Call => ({ name: 'calculate', arguments: { expression } });
