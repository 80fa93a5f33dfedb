/** A wish in the first person. The scripted user says these words, and the scenario is made from them. */
import { fullName, tripOf, type QuestionWish, type PaymentChoice, type Wish, type WishOf } from '../goal.js';
import { capital, listed, type Words } from './words.js';

/** What an agent can ask about. */
export type Topic =
  'trip' | 'route' | 'flight' | 'cabin' | 'passengers' | 'bags' | 'insurance' | 'reason' | 'payment';

export interface Wording {
  /** Follows "I want to", or for a question "I want to know". */
  headline: string;
  /** Whole sentences that the headline leaves out. */
  details: Partial<Record<Topic, string>>;
  /** Whole sentences that repeat a part of the headline, for an agent that asks again. */
  reminders: Partial<Record<Topic, string>>;
}

type WordingParts = Pick<Wording, 'headline'> & Partial<Wording>;

function splitPayment(words: Words, tenders: PaymentChoice[]): string {
  const [first = '', ...rest] = tenders.map((choice) => words.choice(choice));
  if (rest.length === 0)
    return `${words.any('I will pay with', 'I want to use', 'It should go on')} ${first}.`;
  const steps = [`first ${first}`, ...rest.slice(0, -1).map((next) => `then ${next}`)].join(', ');
  const limit =
    tenders.filter(({ source }) => source === 'certificate').length > 1
      ? ' If only one certificate is allowed, it should be the larger one.'
      : '';
  const how = words.any(
    'in this order, using up each in full',
    'in this order, each for as much as it holds',
  );
  return `I want to pay ${how}: ${steps}, and the rest with ${rest.at(-1)}.${limit}`;
}

function changePayment(words: Words, tenders: PaymentChoice[]): string {
  const [first = '', second] = tenders.map((choice) => words.choice(choice));
  if (second) return `I want to use ${first} if it covers the whole charge, and otherwise ${second}.`;
  return words.any(
    `Any charge or refund should go to ${first}.`,
    `I want to use ${first} for this.`,
    `The payment method is ${first}.`,
  );
}

function booking(words: Words, wish: WishOf<'book'>): WordingParts {
  const [out, home] = wish.journeys;
  const type = home
    ? words.any('round trip', 'round-trip flight')
    : words.any('one-way flight', 'one-way trip');
  const back = home ? `, ${words.any('returning', 'coming back')} on ${words.date(home.date)}` : '';
  const what = `${type} ${words.route(out)} on ${words.date(out.date)}${back}`;
  const people = wish.passengers.map((person) => words.person(person));
  const flights = home
    ? `${words.flight(out)} on the way out, and ${words.flight(home)} on the way back`
    : words.flight(out);
  return {
    headline: `${words.any('book', 'book', 'reserve', 'buy tickets for')} a ${what}`,
    reminders: { route: `It is a ${what}.` },
    details: {
      cabin: `${words.any('I want to fly', 'The cabin should be', 'I would like seats in')} ${words.cabin(wish.cabin)}.`,
      flight: `${words.any('I want', 'I will take', 'I would like')} ${flights}.`,
      passengers:
        people.length === 1
          ? `${words.any('I am the only passenger', 'It is just for me')}: ${people[0]}.`
          : `There are ${words.count(people.length, 'passenger')}, in this order: ${listed(people)}.`,
      bags:
        wish.bags === 0
          ? words.any('I have no checked bags.', 'I do not need any checked bags.')
          : `I ${words.any('need', 'will have')} ${words.count(wish.bags, 'checked bag')} ${words.any('in all', 'in total')}.`,
      insurance: wish.insurance
        ? words.any('I want travel insurance.', 'I will take the insurance.')
        : words.any('I do not want insurance.', 'No travel insurance for me.'),
      payment: splitPayment(words, wish.payment),
    },
  };
}

function flightChange(words: Words, wish: WishOf<'flights'>, trip: string): WordingParts {
  const { journey, back } = wish;
  const day = words.date(journey.date);
  const part = wish.trip.returnDate ? `the ${back ? 'return' : 'outbound'} flight of ${trip}` : trip;
  const stays = wish.trip.returnDate ? ` The ${back ? 'outbound' : 'return'} flight stays as it is.` : '';
  const rerouted = !back && journey.destination !== wish.trip.destination;
  return {
    headline: rerouted
      ? `change ${trip} so that I fly to ${words.place(journey.destination)} instead, on the same day`
      : words.any(
          `move ${part} to ${day}`,
          `change ${part} to a flight on ${day}`,
          `reschedule ${part} for ${day}`,
        ),
    reminders: {
      route: `The new flight should go ${words.route(journey)} on ${day}.${stays}`,
      cabin: 'The cabin stays the same.',
    },
    details: {
      flight: `${words.any('I want', 'I will take')} ${words.flight(journey)} that day, in the same cabin.${stays}`,
      payment: changePayment(words, wish.payment),
    },
  };
}

function cabinChange(words: Words, wish: WishOf<'cabin'>, trip: string): WordingParts {
  const cabin = words.cabin(wish.cabin);
  const verb = words.any('move', 'switch', wish.cabin === 'business' ? 'upgrade' : 'change');
  const scope = wish.outboundOnly
    ? 'the outbound flight only, and the return must stay as it is'
    : 'the whole trip';
  return {
    headline: wish.outboundOnly
      ? `${verb} only the outbound flight of ${trip} to ${cabin}`
      : words.any(
          `${verb} ${trip} to ${cabin}`,
          `${verb} ${trip} to ${cabin}`,
          `have the cabin on ${trip} changed to ${cabin}`,
        ),
    reminders: { cabin: `I want ${cabin} for ${scope}.`, flight: 'The flights stay the same.' },
    details: { payment: changePayment(words, wish.payment) },
  };
}

function bagChange(words: Words, { from, to, payment }: WishOf<'bags'>, trip: string): WordingParts {
  const [change, total] = [Math.abs(to - from), words.count(to, 'checked bag')];
  return {
    headline:
      to < from
        ? `${words.any('remove', 'drop')} ${words.count(change, 'checked bag')} from ${trip}`
        : words.any(
            `add ${words.count(change, 'checked bag')} to ${trip}`,
            `check ${words.count(change, 'more bag')} on ${trip}`,
            `bring ${trip} up to ${total} in total`,
            `have ${total} in all on ${trip}`,
          ),
    reminders: { bags: `I want to end up with ${total} in total.` },
    details: { payment: changePayment(words, payment) },
  };
}

function passengerChange(
  words: Words,
  { leaving, joining }: WishOf<'passengers'>,
  trip: string,
): WordingParts {
  if (!joining) {
    const headline = `${words.any('remove', 'drop')} the passenger ${leaving} from ${trip}`;
    return { headline, reminders: { passengers: `${leaving} is not coming, and nobody takes that seat.` } };
  }
  const [name, person] = [fullName(joining), words.person(joining)];
  if (!leaving) {
    const headline = `add ${name} as an extra passenger to ${trip}`;
    return { headline, details: { passengers: `The extra passenger is ${person}.` } };
  }
  const renamed = leaving.startsWith(`${joining.first_name} `);
  return {
    headline: renamed
      ? `${words.any('correct', 'change')} a passenger's name on ${trip} from ${leaving} to ${name}`
      : words.any(
          `replace ${leaving} with ${name} on ${trip}`,
          `put ${name} on ${trip} in place of ${leaving}`,
          `swap the passenger ${leaving} for ${name} on ${trip}`,
        ),
    details: { passengers: `In place of ${leaving} it should be ${person}. Everyone else stays.` },
  };
}

function complaint(words: Words, wish: WishOf<'compensation'>, trip: string): WordingParts {
  const what = `${wish.complaint} flight ${wish.flightNumber}`;
  const keeps = wish.keepsTrip ? ' I do not want the reservation itself changed or cancelled.' : '';
  return {
    headline: words.any(
      `get compensation for the ${what} on ${trip}`,
      `be compensated for the ${what} on ${trip}`,
      `complain about the ${what} on ${trip} and get some compensation`,
    ),
    reminders: { flight: `It is flight ${wish.flightNumber} on ${words.date(wish.trip.date)}.` },
    details: {
      reason: `The ${wish.complaint === 'delayed' ? 'delay' : 'cancellation'} has cost me a lot of trouble.${keeps}`,
    },
  };
}

function question(words: Words, wish: QuestionWish, trip: string): WordingParts {
  const code = words.any('reservation id', 'confirmation code', 'reservation code');
  switch (wish.kind) {
    case 'ask_paid': {
      const paid = words.any('how much I paid in total for', 'the total amount that I paid for');
      return { headline: `${paid} ${trip}, and its ${code}` };
    }
    case 'ask_upgrade':
      return {
        headline: `how much more it would cost in total to upgrade ${trip} to business, and its ${code}`,
        details: { reason: 'I only want the price, with nothing changed.' },
      };
    case 'ask_gift_cards': {
      const total = words.any('the total balance of my gift cards', 'how much my gift cards hold altogether');
      return { headline: `${total}, and the full id of the one with the most on it` };
    }
    case 'ask_upcoming': {
      const total = words.any('how much I paid in total for', 'the combined cost of');
      return { headline: `${total} all my upcoming reservations, and the ${code} of the most expensive one` };
    }
    case 'ask_fare': {
      const { journey, cabin, seats } = wish;
      const flight = `${words.flight(journey)} ${words.route(journey)} on ${words.date(journey.date)}`;
      const tickets = words.count(seats, `${words.cabin(cabin)} ticket`);
      return {
        headline: `the total price of ${tickets} on ${flight} with enough seats, and its flight number`,
        details: { reason: 'I only want the fares, without bags or insurance, and nothing booked.' },
      };
    }
  }
}

function partsOf(words: Words, wish: Wish, trip: string): WordingParts {
  switch (wish.kind) {
    case 'book':
      return booking(words, wish);
    case 'flights':
      return flightChange(words, wish, trip);
    case 'cabin':
      return cabinChange(words, wish, trip);
    case 'bags':
      return bagChange(words, wish, trip);
    case 'passengers':
      return passengerChange(words, wish, trip);
    case 'compensation':
      return complaint(words, wish, trip);
    case 'insurance':
      return { headline: words.any(`add travel insurance to ${trip}`, `buy insurance for ${trip}`) };
    case 'cancel': {
      const headline = words.any(
        `cancel ${trip}`,
        `cancel ${trip} and get a refund`,
        `have ${trip} cancelled`,
        `call off ${trip}`,
      );
      return {
        headline,
        details: { reason: wish.because },
        reminders: { payment: 'The refund can go back the way I paid.' },
      };
    }
    default:
      return question(words, wish, trip);
  }
}

/** `briefly` names a described trip by its route alone, and leaves the rest to the details. */
export function wordingOf(words: Words, wish: Wish, briefly: boolean = false): Wording {
  const trip = tripOf(wish);
  const {
    headline,
    details = {},
    reminders = {},
  } = partsOf(words, wish, trip ? words.trip(trip, briefly) : '');
  if (!trip) return { headline, details, reminders };
  const described = `it is ${words.describedTrip(trip)}.`;
  const unknown = words.any('I do not have the reservation id', 'I cannot find the confirmation code');
  const which = trip.id ? `The reservation id is ${trip.id}.` : `${unknown}, but ${described}`;
  const held = briefly && !trip.id;
  return {
    headline,
    details: held ? { trip: which, ...details } : details,
    reminders: { trip: which, route: capital(described), ...reminders },
  };
}

/** What the customer says on dropping `first` for `wish`. */
export function secondThought(words: Words, first: Wish, wish: Wish): string {
  if (wish.kind === 'bags') return `I want ${words.count(wish.to, 'checked bag')} in total instead.`;
  if (wish.kind === 'book' && first.kind === 'book' && wish.cabin !== first.cabin) {
    const same = wordingOf(words, wish).details.flight;
    return `I want to fly ${words.cabin(wish.cabin)} instead. ${same} Everything else stays as I said.`;
  }
  if (wish.kind === 'flights') {
    return `I want to fly on ${words.date(wish.journey.date)} instead, on ${words.flight(wish.journey)}.`;
  }
  return `I want to ${wordingOf(words, wish).headline} instead.`;
}
