import type { Unchecked, Violation } from '../../records/conduct.js';

/** A violation, before it gets its check's code. */
export type FoundViolation = Omit<Violation, 'code'>;

/** A check may find violations in one part of an episode, and be unable to read another. */
export interface CheckResult {
  violations: FoundViolation[];
  unchecked?: Omit<Unchecked, 'code'>;
}

export const notChecked = (reason: Unchecked['reason']): CheckResult => ({
  violations: [],
  unchecked: { reason },
});
