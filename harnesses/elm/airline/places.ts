/** Airports as people name them. */
import { distinct, wordPattern } from '../text/words.js';

export interface Place {
  code: string;
  words: string;
}

const NEW_YORK = ['JFK', 'LGA', 'EWR'];
const ALIASES: Record<string, string[]> = {
  JFK: ['NYC', 'NY', 'Kennedy', 'Manhattan'],
  LGA: ['La Guardia'],
  SFO: ['SF', 'San Fran', 'Bay Area'],
  LAX: ['LA', 'L.A.'],
  LAS: ['Vegas'],
  PHL: ['Philly'],
  ORD: ["O'Hare", 'O’Hare'],
  DFW: ['Fort Worth'],
  MSP: ['Twin Cities', 'St. Paul'],
  BOS: ['Logan'],
};
/** Short names that are also words or first names count only in capitals. */
const AMBIGUOUS = new Set(['SEA', 'DEN', 'LAS', 'LAX', 'MIA', 'LA']);

/** The airports that serve the same city as this one, itself first. */
export function sameCity(code: string): string[] {
  return NEW_YORK.includes(code) ? distinct([code, ...NEW_YORK]) : [code];
}

/** The airports that a text names, in order of first mention. */
export function placesIn(text: string, airports: readonly { iata: string; city: string }[]): Place[] {
  const found = airports.flatMap(({ iata, city }) =>
    [iata, city, ...(ALIASES[iata] ?? [])].flatMap((name) => {
      const match = wordPattern(name, AMBIGUOUS.has(name) ? '' : 'i').exec(text);
      return match ? [{ code: iata, words: match[0], at: match.index }] : [];
    }),
  );
  return distinct(
    found.sort((a, b) => a.at - b.at),
    ({ code }) => code,
  ).map(({ code, words }) => ({ code, words }));
}
