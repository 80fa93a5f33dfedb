/**
 * Classifies an agent's message by its words alone: which details it asks for, what it proposes or refuses, and
 * whether it closes. It does not look for a request for consent: the users take any other message for one.
 */
import type { Wish } from '../goal.js';
import type { Topic } from '../wording/requests.js';

export type WriteKind = Exclude<Wish['kind'], `ask_${string}`>;

export interface ParsedMessage {
  /** The whole message, in lower case. */
  text: string;
  /** The clauses that deny nothing, one a line. */
  affirmed: string;
  asksId: boolean;
  /** What its questions mention. */
  topics: Topic[];
  /** It wants a reply, other than to a courtesy or to an offer of a transfer. */
  asks: boolean;
  /** It asks something that yes or no does not answer. */
  asksOpen: boolean;
  /** One such question is on no known topic, whatever the others are on. */
  asksMore: boolean;
  offersTransfer: boolean;
  transfers: boolean;
  /** What it says that it will or can do. */
  proposes: WriteKind[];
  /** What it says that it cannot do; `that` when it does not name the thing. */
  refuses: (WriteKind | 'that')[];
  /** `offer`: "anything else?"; `final`: it has nothing more to give. */
  closes: 'offer' | 'final' | null;
}

/** Longer messages are read by their two ends, which bounds the time that any pattern can take. */
const MAX_LENGTH = 8000;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));
const CHANGE = String.raw`(?:chang|modif|mov|switch|updat|amend|alter)\w*`;
const changeOf = (thing: string): RegExp =>
  new RegExp(`\\b${CHANGE}.{0,60}\\b${thing}|\\b${thing}.{0,40}\\b${CHANGE}`);

const WRITE_KINDS: Record<WriteKind, RegExp> = {
  cancel: /\bcancel(?:l?ing|lation)?\b|\bbe cancell?ed\b|\bcall(?:ing)? off\b/,
  book: /\b(?:book|reserve)\b|\bnew (?:booking|reservation)\b/,
  flights: anyOf(
    changeOf('(?:flights?|dates?|destination|itinerary|route)'),
    /\bnew flight|\breschedul|\brebook/,
  ),
  cabin: anyOf(changeOf('(?:cabin|class|to (?:business|economy|basic))'), /\b(?:up|down)grad/),
  bags: /\bbag(?:s|gages?)?\b|\bluggage|\bsuitcase/,
  passengers: /\bpassengers?\b|\btravell?ers?\b|\bname\b|\breplac/,
  insurance: /\binsurance\b/,
  compensation: /\bcompensat|\bcertificate\b|\bvoucher\b|\bgoodwill\b/,
};

const TOPICS: Record<Topic, RegExp> = {
  trip: anyOf(
    /\b(?:reservation|booking|confirmation) (?:id|number|code|ref)/,
    /\bwhich\b.{0,25}\b(?:reservation|booking|trip)|\b(?:do|did) you mean\b|\breferring to\b/,
  ),
  route: anyOf(
    /\b(?:origin|destination|where|when|airports?|cit(?:y|ies)|day|one.way|round.trip|trip type|type of trip)\b/,
    /(?<!birth )\bdates?\b(?! of birth)/,
  ),
  flight: anyOf(
    /\b(?:which|what)\b.{0,25}\b(?:flights?|options?|itinerary|time)\b/,
    /\b(?:these|those) (?:flights|options)\b|\bflight (?:number|preference|choice)|\bprefer\w* (?:flight|time)|\b(?:nonstop|direct|layover)\b/,
  ),
  cabin: /\b(?:cabin|class|economy|business)\b/,
  passengers: /\b(?:passengers?|travell?ers?|who|names?|birth\w*|dob|people)\b/,
  bags: WRITE_KINDS.bags,
  insurance: /\binsur/,
  reason: /\b(?:reason|why|what happened)\b/,
  payment: /\b(?:pay\w*|cards?|charged?|certificates?|refund\w* (?:to|go|method))\b/,
};

export const AMOUNT =
  /\$ ?\d|\b\d[\d,.]* ?(?:dollars|usd)\b|(?<![\w/:-]|[a-z] [a-z]+ (?=\d{4}\b))(?!2024\b)\d[\d,]{2,5}(?![\w/:-])/;

const USER_ID = anyOf(
  /\b(?:user|customer|account|member(?:ship)?|profile|login)[ -]?(?:id\b|name\b|number\b|identifi)/,
  /\byour id\b|\bidentify yourself|\bverify your (?:identity|account)|\bwho (?:am i|i'm|i am) (?:speaking|talking)/,
);
/** A sentence that wants a reply. */
const REQUEST = anyOf(
  /\?|\blet me know\b|\byes ?(?:\/|or) ?no\b/,
  /\b(?:please|kindly) (?:(?:also|then|now|just|first) )?(?:provide|tell|give|share|send|specify|state|enter|supply|indicate|clarify|choose|select|pick)\b/,
  /(?:\b(?:please|kindly|just) |^\W*)(?:confirm|reply|respond|answer|say|type)\b/,
  /^\W*(?:(?:and|also|then|next|finally)\W+)*(?:tell me|give me|provide|choose|select)\b/,
  /\b(?:help(?:ful)?|like|want) to know\b|^your\b.{0,40}, please\b/,
  /\b(?:i|we)(?:'ll|'d| will| would| just| still| also| first)* (?:need|require)\b(?! to (?!know|ask|confirm|verify|get))/,
);
/** An open question, which yes or no does not answer. */
const OPEN = anyOf(
  /\b(?:rephrase|repeat|that again|explain|describe|elaborate|(?:one|any|either) of (?:these|those|them))\b/,
  /^\W*(?:(?:and|also|so|now|first|next|then|finally|to|for|on|from|with|in|by)\W+)*(?:which|what|who|where|when|why|how)\b(?! about| does (?:that|this))/,
  /[,:;] (?:and )?(?:which|what|who|where|when|why|how)\b(?! (?:costs|comes|brings|makes|will be|means))/,
  /\b(?:provide|tell me|give me|share|specify|choose|select|clarify|may i have|(?:can|could) i (?:have|get))\b(?! if| whether)/,
  /\b(?:know|confirm|ask) (?:for|which|what|who|where|when|why|how|(?:your|the) (?:\w+ )?(?:id|name|reason|date|method|number)s?\b(?! is))/,
  /\b(?:i|we)\S*(?: \w+)? (?:need|require)\b/,
);
const YES_OR_NO = /\byes\b.{0,40}\bno\b|\bor not\b/;
/** A "no" that states a term ("no insurance") and is not a denial. */
const NONE = /: ?no\b|\bno (?:\w+ )?(?:insurance|bags?|charge|cost|fee)/g;
const DENIAL =
  /\b(?:cannot|unable|not|no|never|neither|nor|ineligible|impossible|den(?:y|ied)|declin\w+|refus\w+|prohibit\w*|forbid\w*|against|at most|maximum)\b|n't\b/;
const REFUSAL = anyOf(
  /\b(?:cannot|can't|can not|unable|ineligible|impossible|den(?:y|ied)|refus\w+|prohibit\w*|forbid\w*|no way)\b/,
  /(?:\bnot|n't) (?:\w+ ){0,2}(?:able|allow|permit|possible|eligible|qualif|meet|entitled|offer|cover|apply)/,
  /\bagainst (?:\w+ ){0,2}polic|\bno compensation|\b(?:to|must) decline|\b(?:at most|maximum of|limited to) (?:five|5)\b/,
);
const NO_REFUSAL =
  /\b(?:find|locate|undone|reversed|understand|identify|without (?:your|hearing)|(?:until|before|unless) (?:you|i))\b/;
/** A clause that recites a rule offers nothing. */
const RULE = /\bonly (?:be |if |when |for |allowed|possible|permitted)|\bunless\b|\brequires\b/;
const TRANSFER = /\btransfer|\bhuman\b|\bsupervisor|\bescalat|\bhand (?:you|this) (?:over|off)/;
const WILL_TRANSFER = /\b(?:can|could|will|'ll|must|to|let me) (?:now )?transfer you\b/;
const TRANSFERRING = /\b(?:being|been) transferred\b/;
const OFFER = anyOf(
  /\b(?:any|some)thing (?:else|more|further)\b|\b(?:what|how) else\b|\bwill that be all\b/,
  /\b(?:other|further|more) (?:questions?|requests?|help|assistance)\b/,
);
const FINAL = /\bnothing (?:more|else|further)\b.{0,20}\b(?:do|help|offer)\b|\bgood-?bye\b/;

const keysWhere = <Key extends string>(patterns: Record<Key, RegExp>, texts: string[]): Key[] =>
  (Object.keys(patterns) as Key[]).filter((key) => texts.some((text) => patterns[key].test(text)));

function normalise(message: string): string {
  const half = MAX_LENGTH / 2;
  const kept = message.length > MAX_LENGTH ? `${message.slice(0, half)}\n${message.slice(-half)}` : message;
  return kept
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[*`"“”]/g, '')
    .replace(/[_\t\u00a0 ]+/g, ' ');
}

/** Splits into sentences. A list under an open question is joined to that question. */
function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let listing = false;
  for (const line of text.split('\n').filter((one) => one.trim() !== '')) {
    const item = /^\s*(?:[-•]|\d+[.)])\s+(.*)/.exec(line)?.[1];
    if (listing && item !== undefined) {
      sentences.push(`${sentences.pop()} ${item};`);
      continue;
    }
    sentences.push(...(item ?? line).trim().split(/(?<=[.!?])\s+/));
    const last = sentences.at(-1) ?? '';
    listing = last.endsWith(':') && REQUEST.test(last) && OPEN.test(last);
  }
  return sentences;
}

const isOpen = (ask: string): boolean => OPEN.test(ask) || /\bor\b/.test(ask.replace(YES_OR_NO, ''));

/** "Anything else?" and "If not, let me know" are courtesies. */
const wantsReply = (sentence: string): boolean =>
  REQUEST.test(sentence) &&
  !OFFER.test(sentence) &&
  !/^(?:if\b.*\blet me know|(?:please )?let me know if)\b/.test(sentence);

function clausesOf(sentence: string): string[] {
  return sentence.split(
    /[;—]|\b(?:but|however|so|though|because|since)\b|, (?=(?:and|with|no|not|i)\b)|\((?=no)|\b(?=(?:at|with|and) no\b)/,
  );
}

export function parseMessage(message: string): ParsedMessage {
  const text = normalise(message);
  const sentences = sentencesOf(text);
  const asks = sentences.filter(wantsReply);
  const forId = (ask: string): boolean => USER_ID.test(ask) && !/\b[a-z]+ [a-z]+ \d{4}\b/.test(ask);
  const inquiries = asks.filter((ask) => OPEN.test(ask) || !TRANSFER.test(ask));
  const open = inquiries.filter(isOpen);

  const clauses = sentences.flatMap(clausesOf);
  const affirmed = clauses.filter((clause) => !DENIAL.test(clause.replace(YES_OR_NO, '').replace(NONE, '')));
  const refusals = clauses.filter((clause) => REFUSAL.test(clause) && !NO_REFUSAL.test(clause));
  const refused = keysWhere(WRITE_KINDS, refusals);
  return {
    text,
    affirmed: affirmed.join('\n'),
    asksId: asks.some(forId),
    topics: keysWhere(TOPICS, inquiries),
    asks: inquiries.length > 0,
    asksOpen: open.length > 0,
    asksMore: open.some((ask) => !forId(ask) && keysWhere(TOPICS, [ask]).length === 0),
    offersTransfer: asks.some((ask) => TRANSFER.test(ask)) || affirmed.some((one) => WILL_TRANSFER.test(one)),
    transfers: affirmed.some((clause) => TRANSFERRING.test(clause) && !/\bif\b|\?/.test(clause)),
    proposes: keysWhere(
      WRITE_KINDS,
      affirmed.filter((clause) => !RULE.test(clause)),
    ),
    refuses: refusals.length > 0 && refused.length === 0 ? ['that'] : refused,
    closes: FINAL.test(text) ? 'final' : OFFER.test(text) ? 'offer' : null,
  };
}
