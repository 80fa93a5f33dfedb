import type { ToolCall, Tools } from '../loop/tools.js';
import { direct, oneStop, status } from './calls.js';
import type { FlightRef, Leg, Method, Offer, Payment, Reservation, Route, User } from './types.js';

export const sameFlight = (a: FlightRef, b: FlightRef): boolean =>
  a.flight_number === b.flight_number && a.date === b.date;

/** What has been read, kept up to date through ELM's own writes so that nothing is read twice. */
export class Records {
  readonly today: string;
  /** `null` until the customer is identified. */
  profile: User | null = null;
  airports: { iata: string; city: string }[] = [];
  readonly reservations = new Map<string, Reservation>();
  /** The reservations as they were when the conversation began. */
  readonly opening = new Map<string, Reservation>();
  /** The ids in the profile whose reservations could not be read. */
  unreadable: string[] = [];
  /** Charges and refunds (negative) made in this conversation. */
  readonly ledger: Payment[] = [];
  /** The ids of the reservations whose flights were changed or cancelled in this conversation. */
  readonly rearranged = new Set<string>();
  readonly compensated = new Set<string>();
  /** What has been written, a sentence each, with the id of the reservation. */
  readonly done: { subject?: string; sentence: string }[] = [];
  /** A cache of how well each reservation fits each message. */
  readonly fits = new Map<string, { id: string; score: number }[]>();

  constructor(
    private readonly tools: Tools,
    /** `YYYY-MM-DDTHH:MM:SS`. */
    readonly now: string,
  ) {
    this.today = now.slice(0, 10);
  }

  /** A copy on which writes can be tried out. */
  projection(): Records {
    const copy = new Records(this.tools, this.now);
    return Object.assign(copy, this, {
      profile: structuredClone(this.profile),
      reservations: new Map(this.reservations),
      rearranged: new Set(this.rearranged),
    });
  }

  /** Takes in a reservation as a write has left it. */
  update(tool: string, after: Reservation): void {
    this.reservations.set(after.reservation_id, after);
    if (tool === 'cancel_reservation' || tool === 'update_reservation_flights')
      this.rearranged.add(after.reservation_id);
  }

  /** Spends from the profile's balances as the airline does: a certificate is used up whole. */
  spend(payments: readonly Payment[]): void {
    for (const { payment_id: id, amount } of payments) {
      const method = this.user.payment_methods[id];
      if (method?.source === 'certificate') delete this.user.payment_methods[id];
      if (method?.source === 'gift_card') method.amount -= amount;
    }
  }

  /** Only for code that runs after the customer is identified. */
  get user(): User {
    return this.profile!;
  }

  get methods(): Method[] {
    return Object.values(this.user.payment_methods);
  }

  get all(): Reservation[] {
    return [...this.reservations.values()];
  }

  get active(): Reservation[] {
    return this.all.filter((reservation) => reservation.status !== 'cancelled');
  }

  isUpcoming(reservation: Reservation): boolean {
    return reservation.flights.some((leg) => leg.date >= this.today && !this.isFlown(leg));
  }

  /** The status reads that a reservation still needs. Flights booked in this conversation need none. */
  unchecked({ reservation_id: id, flights }: Reservation): ToolCall[] {
    const before = this.opening.get(id)?.flights ?? [];
    return this.tools.missing(
      flights.filter((leg) => before.some((old) => sameFlight(old, leg))).map(status),
    );
  }

  /** `undefined` when it has not been read. */
  statusOf(flight: FlightRef): string | undefined {
    const result = this.tools.result(status(flight));
    return result?.ok ? result.content.replaceAll('"', '').trim() : undefined;
  }

  /** Without a status, a flight of an earlier day counts as flown. */
  isFlown(flight: FlightRef): boolean {
    const known = this.statusOf(flight);
    return known ? known === 'landed' || known === 'flying' : flight.date < this.today;
  }

  nonstops(day: Route & { date: string }): Offer[] {
    return (this.tools.json<Offer[]>(direct(day)) ?? []).map((offer) => ({ ...offer, date: day.date }));
  }

  connections(day: Route & { date: string }): Offer[][] {
    return this.tools.json<Offer[][]>(oneStop(day)) ?? [];
  }

  /** Today's offer for a booked leg, once its day has been searched. */
  offerFor(leg: Leg): Offer | undefined {
    return this.nonstops(leg).find((offer) => sameFlight(offer, leg));
  }
}
