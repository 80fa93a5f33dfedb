/** The airline's reads. */
import type { ToolCall } from '../loop/tools.js';
import type { FlightRef, Route } from './types.js';

type RouteDay = Route & { date: string };

export const airportList: ToolCall = { name: 'list_all_airports', arguments: {} };

export const profile = (id: string): ToolCall => ({ name: 'get_user_details', arguments: { user_id: id } });

export const details = (id: string): ToolCall => ({
  name: 'get_reservation_details',
  arguments: { reservation_id: id },
});

export const refOf = ({ flight_number, date }: FlightRef): FlightRef => ({ flight_number, date });

export const status = (flight: FlightRef): ToolCall => ({
  name: 'get_flight_status',
  arguments: { ...refOf(flight) },
});

export const direct = ({ origin, destination, date }: RouteDay): ToolCall => ({
  name: 'search_direct_flight',
  arguments: { origin, destination, date },
});

export const oneStop = (day: RouteDay): ToolCall => ({ ...direct(day), name: 'search_onestop_flight' });

export const searches = (day: RouteDay): ToolCall[] => [direct(day), oneStop(day)];

export const calculation = (expression: string): ToolCall => ({
  name: 'calculate',
  arguments: { expression },
});
