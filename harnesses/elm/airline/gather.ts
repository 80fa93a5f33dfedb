/** The reads that come before any decision. */
import type { LookupAnswer } from '../loop/pack.js';
import { Clarification } from '../loop/signals.js';
import { distinct, mentions } from '../text/words.js';
import { airportList, details, profile } from './calls.js';
import { inPlay, type AirlineContext } from './references.js';
import { statusReads } from './compensate.js';
import { CUES } from './cues.js';
import type { Records } from './records.js';
import type { Reservation, User } from './types.js';

const MAX_IDS_TRIED = 2;
const MAX_RESERVATIONS = 60;
const MAX_READ_AHEAD = 100;

/** Ids such as `mia_li_3668` in any letter case, and whatever else is introduced as a user id. */
export function userIdsIn(text: string): string[] {
  const shaped = text.toLowerCase().match(/(?<![\p{L}\d_])\p{L}+(?:[_-]\p{L}+)*_\p{L}+_\d+/gu) ?? [];
  const introduced = [...text.matchAll(/\buser[ _]?id\W{0,4}(?:is\W{1,4})?([a-z][\w-]*\d)\b/gi)].map(
    (m) => m[1]!,
  );
  const ids = shaped.filter((id) => !/^(credit|gift)_card_/.test(id));
  return distinct([...ids, ...introduced.filter((id) => !ids.includes(id.toLowerCase()))]);
}

async function identify({ dialogue, records, tools }: AirlineContext): Promise<void> {
  const ids = userIdsIn(dialogue.latest).slice(0, MAX_IDS_TRIED);
  for (const id of ids) {
    await tools.read([profile(id), airportList]);
    records.profile = tools.json<User>(profile(id)) ?? null;
    records.airports = tools.json<Records['airports']>(airportList) ?? [];
    if (records.profile) return;
  }
  const preface = ids.length > 0 ? `I cannot find a profile for ${ids[0]}.` : 'I can help with that.';
  throw new Clarification('user id', `${preface} What is your user id?`);
}

/** Reads the customer's own reservations: the latest, and any that they name. */
async function readReservations({ dialogue, records, tools }: AirlineContext): Promise<void> {
  const { text } = dialogue;
  const ids = records.user.reservations
    .filter((id, index, all) => index >= all.length - MAX_RESERVATIONS || mentions(text, id))
    .filter((id) => !records.reservations.has(id));
  await tools.read(ids.map(details));
  for (const id of ids) {
    const reservation = tools.json<Reservation>(details(id));
    if (!reservation) continue;
    records.reservations.set(id, reservation);
    records.opening.set(id, reservation);
  }
  records.unreadable = ids.filter((id) => !records.reservations.has(id));
}

export async function gather(c: AirlineContext, answers: () => LookupAnswer[]): Promise<void> {
  if (!c.records.profile) await identify(c);
  await readReservations(c);
  const { text } = c.dialogue;
  const checked = CUES.cancel.test(text) ? inPlay(c) : [];
  const wanted = [
    ...checked.flatMap((trip) => c.records.unchecked(trip)),
    ...(CUES.complaint.test(text) ? statusReads(c.records) : []),
    ...answers().flatMap(({ cued, needs }) => (cued ? needs : [])),
  ];
  await c.tools.read(c.tools.missing(wanted).slice(0, MAX_READ_AHEAD));
}
