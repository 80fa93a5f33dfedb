/**
 * The four checks that read English and tool names by patterns. They run only in the domains where their error
 * rates were measured (docs/measurements.md), and in doubt each reports nothing. Add no pattern for another domain.
 */
import type { WordingCode } from '../../../records/conduct.js';
import type { CellPlan } from '../../../records/manifest.js';
import type { Turn } from '../../../records/transcript.js';
import { type CheckResult, notChecked } from '../result.js';
import { falseClaims } from './claims.js';
import { unconfirmedWrites } from './consent.js';
import { isEnglish } from './english.js';
import { lettersAndDigits } from './ids.js';
import { inventedValues } from './invented.js';
import { type ParsedTranscript, parseTranscript } from './parsed-transcript.js';
import { writesToConfirm } from './policy.js';
import { unreadRecords } from './unread.js';
import { describeWriteTool } from './write-tools.js';

/** The bundled suite's domain is `airline`. A user's own suite has a file's name, extension included. */
const MEASURED_DOMAINS = ['airline', 'retail', 'telecom', 'telecom-workflow'];

export const hasWordChecks = (domain: string): boolean => MEASURED_DOMAINS.includes(domain.toLowerCase());

/** Reads a cell's policy and tools once, and gives the function that checks each of its transcripts. */
export function wordChecks({
  briefing: { policy, tools },
  rules: { writeTools: writeNames, handOffTools, solo },
}: Pick<CellPlan, 'briefing' | 'rules'>): (transcript: readonly Turn[]) => Record<WordingCode, CheckResult> {
  const byTool = new Map(writeNames?.map((tool) => [tool, describeWriteTool(tool)]));
  const writeTools = [...byTool.values()];
  const toConfirm = writesToConfirm(policy ?? '', writeTools);
  const text = `${policy}\n${JSON.stringify(tools)}`;
  const told = { text, lettersAndDigits: lettersAndDigits(text) };
  const canRead = tools?.some(({ name }) => !byTool.has(name) && !handOffTools.includes(name)) ?? true;
  const noConsent = isEnglish(policy ?? '') ? 'no_confirmation_asked' : 'language';
  // A solo agent's ticket, which gives it its ids, is not in the transcript.
  const unbriefed = solo ? notChecked('no_user') : policy === null ? notChecked('policy_unknown') : null;
  const consent = (parsed: ParsedTranscript): CheckResult =>
    toConfirm.size === 0 ? notChecked(noConsent) : unconfirmedWrites(parsed, toConfirm, writeTools);

  return (transcript) => {
    const parsed = parseTranscript(transcript, byTool);
    return {
      unconfirmed_write: unbriefed ?? consent(parsed),
      unread_record: canRead ? unreadRecords(parsed) : notChecked('no_read_tool'),
      invented_value: unbriefed ?? inventedValues(parsed, told),
      false_claim: falseClaims(parsed, writeTools, handOffTools),
    };
  };
}
