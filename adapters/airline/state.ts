import { groupBy } from '../../src/util/group.js';
import { own } from '../../src/util/json.js';
import type { Database, Flight } from './database.js';

/** A tool's refusal. Its message is the tool's result. */
export class ToolError extends Error {}

/** One episode's view of a shared table. Records are never changed in place: a change stores a new one. */
export class Table<T> {
  readonly changed = new Map<string, T>();

  constructor(
    private readonly base: Readonly<Record<string, T>>,
    private readonly noun: string,
  ) {}

  find(id: string): T | undefined {
    return this.changed.get(id) ?? own(this.base, id);
  }

  get(id: string): T {
    const record = this.find(id);
    if (record === undefined) throw new ToolError(`${this.noun} ${id} not found`);
    return record;
  }

  update(id: string, fields: Partial<T>): T {
    const record = { ...this.get(id), ...fields };
    this.changed.set(id, record);
    return record;
  }
}

const departuresOf = new WeakMap<Database['flights'], Map<string, string[]>>();

function indexDepartures(flights: Database['flights']): Map<string, string[]> {
  const index = groupBy(Object.keys(flights), (number) => flights[number]!.origin);
  departuresOf.set(flights, index);
  return index;
}

export class State {
  readonly flights: Table<Flight>;
  readonly users: Table<Database['users'][string]>;
  readonly reservations: Table<Database['reservations'][string]>;

  constructor(private readonly db: Database) {
    this.flights = new Table(db.flights, 'Flight');
    this.users = new Table(db.users, 'User');
    this.reservations = new Table(db.reservations, 'Reservation');
  }

  /** In database order. */
  flightsFrom(origin: string): Flight[] {
    const index = departuresOf.get(this.db.flights) ?? indexDepartures(this.db.flights);
    return (index.get(origin) ?? []).map((number) => this.flights.get(number));
  }
}

export const TABLES = ['flights', 'users', 'reservations'] as const;
