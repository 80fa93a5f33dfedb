import { own, type Database, type Flight } from './database.js';

/** A tool's refusal. Its message is the tool's result. */
export class ToolError extends Error {}

/** One episode's view of a shared table: a record is copied when it is first changed. */
export class Table<T> {
  readonly changed = new Map<string, T>();

  constructor(
    private readonly base: Readonly<Record<string, T>>,
    private readonly noun: string,
  ) {}

  find(id: string): T | undefined {
    return this.changed.get(id) ?? own(this.base, id);
  }

  /** For reading only: the record may be shared with every other episode. */
  get(id: string): T {
    const record = this.find(id);
    if (record === undefined) throw new ToolError(`${this.noun} ${id} not found`);
    return record;
  }

  edit(id: string): T {
    if (!this.changed.has(id)) this.changed.set(id, structuredClone(this.get(id)));
    return this.get(id);
  }
}

const departuresOf = new WeakMap<Database['flights'], Map<string, string[]>>();

function indexDepartures(flights: Database['flights']): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const [number, { origin }] of Object.entries(flights)) {
    if (!index.get(origin)?.push(number)) index.set(origin, [number]);
  }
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
