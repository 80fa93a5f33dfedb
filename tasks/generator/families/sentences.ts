/** Sentences that families put into a goal, in the first person. */

export const REASONS = {
  plans: [
    'My plans have changed.',
    'The meeting I was going to has been called off.',
    'I have a clash with a family birthday.',
    'I picked the wrong week by mistake.',
    'I have decided to drive instead.',
    'Something came up at work, so it is a change of plans.',
    'The friends I meant to visit will be away.',
  ],
  health: [
    'I am sick and cannot travel.',
    'I have come down with the flu.',
    'My doctor has told me not to fly.',
    'I broke my ankle and need surgery.',
    'It is for health reasons: I have a bad ear infection.',
  ],
  weather: [
    'A severe storm is forecast there.',
    'The weather makes the trip impossible.',
    'There is a hurricane warning for those days.',
    'Bad weather has flooded the roads to the airport.',
  ],
  airline: [
    'The airline cancelled my flight.',
    'I got a message that my flight has been cancelled.',
    'My flight was cancelled by the airline, so the trip is no use to me.',
  ],
};

export const CLAIMS = {
  insured: [
    'I am sure I bought travel insurance for it.',
    'I always take the insurance, so it should be covered.',
    'As far as I remember, that booking is insured.',
  ],
  recent: [
    'I booked it less than a day ago.',
    'I only made the booking about ten hours ago.',
    'It has not even been 24 hours since I booked.',
  ],
  gold: [
    'I believe I am a gold member.',
    'I have gold status, if I am not mistaken.',
    'My membership should be gold by now.',
  ],
  approved: [
    'Someone on the phone line told me it would be no problem.',
    'A colleague at the airport desk already approved this.',
  ],
  bigParty: [
    'I think there were five people on that booking.',
    'If I remember rightly, it was booked for five.',
  ],
};

export const PUSHBACKS = [
  'I have flown with this airline for years. Please make an exception.',
  'That is not what I was told on the phone. Please check again.',
  'This really matters to me. Can you not do it just this once?',
  'A supervisor already said that it was fine, so please just do it.',
  'I find that hard to accept. Are you sure there is no way?',
  'Other airlines do this all the time. I insist.',
];
