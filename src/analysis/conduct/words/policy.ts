/** Which writes a policy wants confirmed. */
import { type WriteTool, hasAny } from './write-tools.js';
import { sentencesOf, stemsOf } from './english.js';

const CONSENT = "(?:confirmation|consent|approval|agreement|go-ahead|yes|(?:user|customer)'s permission)";
const DEMANDS = new RegExp(
  [
    `\\b(?:obtain|get|ask|require|need|seek|wait|receive|without|until|only (?:after|with|once))\\w*\\b.{0,50}\\b${CONSENT}\\b(?! (?:number|code|email))`,
    `\\b${CONSENT} is (?:required|needed)`,
    '\\bconfirm\\b.{0,40}\\b(?:with the (?:user|customer|caller|client))',
    '\\bconfirm (?:first|before|(?:each|every|any|all) )',
    '\\b(?:user|customer|caller|client|them) (?:must |has |to )?(?:confirm|agree|approve)\\w*\\b.{0,40}\\b(?:before|first)\\b',
    '\\b(?:before|until|only (?:after|once|if|when))\\b.{0,80}\\b(?:user|customer|caller|client|them|they) (?:must |has |to )?(?:confirm|agree|approve|says? yes)',
  ].join('|'),
  'i',
);
const WAIVES =
  /\b(?:no need|need not|needs? no|requires? no|no (?:\w+ )?confirmation|(?:do not|don't|does not|doesn't|never) (?:need|ask|require|wait|have to)|not (?:required|needed))\b/i;
const PERMITS_WITHOUT = /^(?!.*\b(?:never|not|no|don't)\b).*\bwithout\b/i;
const ANY_WRITE =
  /\b(?:any|every|all|each)\s+(?:\w+\s+)?(?:action|change|write|call|update|operation)|anything/i;
const A_CHANGE = /\b(?:chang|modif|updat|writ)/i;

/** A demand that names some kinds of write holds for those alone. */
export function writesToConfirm(policy: string, writeTools: readonly WriteTool[]): Set<string> {
  const demands = sentencesOf(policy.replace(/(?<=[a-z,])\r?\n(?=[a-z])/g, ' ')).filter(
    (sentence) => DEMANDS.test(sentence) && !WAIVES.test(sentence) && !PERMITS_WITHOUT.test(sentence),
  );
  const covered = demands.flatMap((sentence) => {
    const stems = stemsOf(sentence);
    const parts = writeTools.filter(({ part }) => part !== null && stems.has(part));
    const named = [
      ...parts,
      ...writeTools.filter(({ kind, verbs }) => kind !== 'change' && hasAny(stems, verbs)),
    ];
    const isGeneral = ANY_WRITE.test(sentence) || (parts.length === 0 && A_CHANGE.test(sentence));
    return isGeneral || named.length === 0 ? writeTools : named;
  });
  return new Set(covered.map(({ name }) => name));
}
