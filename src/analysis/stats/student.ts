/** Student's t distribution, for whole degrees of freedom. */
import { bisect } from './basics.js';

/** The chance that |t| lies under √degrees × tan(angle): Abramowitz and Stegun 26.7.3 and 26.7.4. */
function chanceWithin(angle: number, degrees: number): number {
  const isOdd = degrees % 2 === 1;
  const cosine = Math.cos(angle);
  let term = isOdd ? cosine : 1;
  let series = 0;
  for (let power = Number(isOdd); power <= degrees - 2; power += 2) {
    series += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

/** Two-sided. */
export function pOfT(t: number, degrees: number): number {
  return Math.max(0, 1 - chanceWithin(Math.atan(Math.abs(t) / Math.sqrt(degrees)), degrees));
}

/** The t whose two-sided p is `alpha`. */
export function criticalT(alpha: number, degrees: number): number {
  const angle = bisect(0, Math.PI / 2, (value) => chanceWithin(value, degrees) < 1 - alpha);
  return Math.sqrt(degrees) * Math.tan(angle);
}
