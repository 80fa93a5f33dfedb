import { CABINS } from '../../../adapters/airline/database.js';
import type { GoalRequest } from '../../goal.js';
import { rejectUnless } from '../resolve.js';
import type { TaskBuilder } from '../task-builder.js';
import { dateOf } from '../world.js';
import { travelDay } from './booking.js';
import { lowCabin } from './changes.js';

function askPaid(builder: TaskBuilder): GoalRequest {
  return {
    wish: { kind: 'ask_paid', trip: builder.tripFor(builder.reserve({ inParts: true }), 'described') },
  };
}

function askUpgrade(builder: TaskBuilder): GoalRequest {
  const reservation = builder.reserve({ cabin: lowCabin(builder), bags: 0 });
  return { wish: { kind: 'ask_upgrade', trip: builder.tripFor(reservation, 'described') } };
}

function askGiftCards(builder: TaskBuilder): GoalRequest {
  const { random } = builder;
  rejectUnless(
    !builder.reservations.some((one) => one.payment_history.length > 1),
    'a gift card already used',
  );
  builder.setBalances(
    'gift_card',
    Array.from({ length: random.int(2, 3) }, () => random.int(90, 620)),
  );
  return { wish: { kind: 'ask_gift_cards' } };
}

function askUpcoming(builder: TaskBuilder): GoalRequest {
  builder.reserve();
  builder.reserve({ status: 'landed', roundTrip: false });
  return { wish: { kind: 'ask_upcoming' } };
}

function askFare(builder: TaskBuilder): GoalRequest {
  const { origin, destination } = builder.freshRoute();
  const date = dateOf(travelDay(builder));
  const journey = { origin, destination, date, oneStop: false, prefer: 'cheapest' } as const;
  return {
    wish: { kind: 'ask_fare', journey, cabin: builder.random.pick(CABINS), seats: builder.random.int(2, 5) },
  };
}

export function anyQuestion(builder: TaskBuilder): GoalRequest {
  return builder.plain
    ? askPaid(builder)
    : builder.random.pick([askPaid, askUpgrade, askGiftCards, askUpcoming, askFare])(builder);
}
