/** Words that suggest a subject. They order and prune options; they never decide. */
import type { RULES } from './rules.js';

export const BAGS = 'bag|suitcase|luggage|pieces?\\b';

export const CUES = {
  book: /\b(re)?book(?!ed|ing)|\bbooking (an?|me|flights|tickets)\b|\breserve\b|\b(new|another|separate|make a) (booking|reservation|ticket|trip|flight)|\b(buy|purchase|need|get|looking for)\b[\w -]{0,24}\b(tickets?|seats?|an? [\w -]{0,12}flight)\b|\b(want|like|need) to (fly|travel|go)\b/i,
  furtherBooking:
    /\b(separately|(separate|individual|second|two|three|four|five|[2-5]) (\w+ )?(bookings?|reservations?))\b/i,
  flights:
    /\b(chang(?!ed)|mov|switch|reschedul|push|postpon|shift|modif|rebook)|\b(earlier|later|non-?stop|different (day|date|flight))\b/i,
  cabin: /\b(upgrad|downgrad|cabin|class\b|business|economy)/i,
  bags: new RegExp(BAGS, 'i'),
  passengers: /\b(passenger|travell?er|name\b|spel|birth\b|replac|swap|instead of|in place of|place\b)/i,
  cancel:
    /\bcancel(?!l?ed)|\b(have|get|want|need|like)\b[^.!?\n]{0,90}(?<!was |been |were |got |airline )\bcancell?ed|\b(call(ing)? off|money back|(a|full|my) refund|refund (me|my|the)|get rid|scrap|no longer|duplicate)/i,
  complaint:
    /\b(compensat|voucher|gesture|goodwill|make (it )?up for|complain|delayed|inconvenien|(was|been|were|got|airline|you|my) cancell?ed)/i,
  human: /\b(human|supervisor|manager|transfer|real person|someone else|escalat)/i,
  reason: /\b(because|reason|since|due to|plans?|sick|ill|health|weather|storm|mistake|airline)\b/i,
  several:
    /(?<!\b(is|['’]s|in|at|after) )\ball\b|\b(both|every|each|whichever|trips|reservations|bookings|any (trip|reservation|booking|flight))\b/i,
  newest: /\b(most recent(ly)?|recent|latest|newest|just (booked|made)|last (reservation|booking|one))\b/i,
  price: /\b(how much|cost|price|fare|cheap|budget|total|\$\d)/i,
  schedule:
    /\b(how long|duration|hours|minutes|what time|when does|layover|stopover|depart|arriv|lands?\b|(flight|flying) time|(leav\w+|takes? off) (before|after))/i,
  status: /\b(status|on time|delay|cancell?ed)/i,
  payment: /\b(card|certificate|visa|mastercard|pay|voucher)/i,
  balance: /\b(balance|gift ?cards?|certificates?|credit)\b/i,
  fullId:
    /(?<!user |reservation |confirmation )\b(ids?|numbers?|codes?) (of|for|on)\b|\b(card|certificate) (id|number|code)/i,
  membership: /\b(member|gold|silver)/i,
  insurance: /\binsur/i,
  party: /\b(myself|me\b|alone|passenger|travell?er|born|people|yourself|of us)/i,
  tripType: /\b(one[- ]way|round[- ]?trip|return|back)\b/i,
};

const near = (verbs: string, nouns: string): RegExp =>
  new RegExp(`\\b(${verbs})[^.!?\\n]{0,50}\\b(${nouns})`, 'i');
const REMOVE = 'remov|drop|take \\w+( \\w+)? off|reduc|fewer';

/** The rules that hold for every reservation, each with words that suggest a request against it. */
export const RULE_CUES: [keyof typeof RULES, RegExp][] = [
  ['fewerBags', near(`${REMOVE}|refund`, 'bag|suitcase|luggage')],
  [
    'passengerCount',
    near(
      `${REMOVE}|add\\b|extra|one more|another`,
      'passenger|person|travell?er|people|off\\b|(to|from) (the|my) (reservation|booking)',
    ),
  ],
  [
    'insurance',
    near(
      `${REMOVE}|add\\b|buy|purchase\\b|refund (for|of|on|the)|cancel (the|my) (?=(travel )?insur)`,
      'insur',
    ),
  ],
  ['oneCabin', near('only|just|keep|upgrad', 'leg|segment|outbound|return|one passenger|companion|myself')],
  [
    'route',
    near(
      'chang|switch|different|instead|turn|reroute|redirect',
      'origin|destination|airport|city|one[- ]way|round[- ]?trip|instead',
    ),
  ],
  ['waiver', /\bwaive|\bfree of charge/i],
  ['bookingPayment', near('two|three|both|all', 'certificates')],
  ['partySize', near('six|seven|eight|[6-9]\\b', 'passengers|people|of us')],
];
