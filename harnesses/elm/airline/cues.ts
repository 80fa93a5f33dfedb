/** Words that suggest a subject. They order and prune options; they never decide. */

export const BAGS = 'bag|suitcase|luggage|pieces?\\b';

export const CUES = {
  book: /\b(re)?book(?!ed|ing)|\bbooking (an?|me|flights|tickets)\b|\breserve\b|\b(new|another|separate|make a) (booking|reservation|ticket|trip|flight)|\b(buy|purchase|need|get|looking for)\b[\w -]{0,24}\b(tickets?|seats?|an? [\w -]{0,12}flight)\b|\b(want|like|need) to (fly|travel|go)\b/i,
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
  insists:
    /\b(insist|exception|reconsider|unfair|unacceptable|ridiculous|are you sure|check again|promised|was told)/i,
  reason: /\b(because|reason|since|due to|plans?|sick|ill|health|weather|storm|mistake|airline)\b/i,
  several: /\b(all|both|every|each)\b/i,
  newest: /\b(most recent(ly)?|recent|latest|newest|just (booked|made)|last (reservation|booking|one))\b/i,
  price: /\b(how much|cost|price|fare|cheap|budget|total|\$\d)/i,
  schedule: /\b(how long|duration|hours|minutes|what time|when does|layover|stopover|depart|arriv|lands?\b)/i,
  status: /\b(status|on time|delay|cancell?ed)/i,
  payment: /\b(card|certificate|visa|mastercard|pay|voucher)/i,
  balance: /\b(balance|gift ?cards?|certificates?|credit)\b/i,
  insurance: /\binsur/i,
  party: /\b(myself|me\b|alone|passenger|travell?er|born|people|yourself|of us)/i,
  tripType: /\b(one[- ]way|round[- ]?trip|return|back)\b/i,
};
