import { CABINS } from '../../../adapters/airline/database.js';
import type { Request } from '../../goal.js';
import { demand } from '../resolve.js';
import type { Scene } from '../scene.js';
import { dateOf } from '../world.js';
import { travelDay } from './booking.js';
import { lowCabin } from './changes.js';

function askPaid(scene: Scene): Request {
  return { wish: { kind: 'ask_paid', trip: scene.tripFor(scene.reserve({ inParts: true }), 'described') } };
}

function askUpgrade(scene: Scene): Request {
  const reservation = scene.reserve({ cabin: lowCabin(scene), bags: 0 });
  return { wish: { kind: 'ask_upgrade', trip: scene.tripFor(reservation, 'described') } };
}

function askGiftCards(scene: Scene): Request {
  const { random } = scene;
  demand(!scene.reservations.some((one) => one.payment_history.length > 1), 'a gift card already used');
  scene.hold(
    'gift_card',
    Array.from({ length: random.int(2, 3) }, () => random.int(90, 620)),
  );
  return { wish: { kind: 'ask_gift_cards' } };
}

function askUpcoming(scene: Scene): Request {
  scene.reserve();
  scene.reserve({ status: 'landed', roundTrip: false });
  return { wish: { kind: 'ask_upcoming' } };
}

function askFare(scene: Scene): Request {
  const { origin, destination } = scene.freshRoute();
  const date = dateOf(travelDay(scene));
  const journey = { origin, destination, date, oneStop: false, prefer: 'cheapest' } as const;
  return {
    wish: { kind: 'ask_fare', journey, cabin: scene.random.pick(CABINS), seats: scene.random.int(2, 5) },
  };
}

export function anyQuestion(scene: Scene): Request {
  return scene.plain
    ? askPaid(scene)
    : scene.random.pick([askPaid, askUpgrade, askGiftCards, askUpcoming, askFare])(scene);
}
