/** What the loop does where a pack leaves something out. */
import type { Pack, Quote, Write } from './pack.js';
import type { Denial } from './signals.js';

export type CompletePack = Required<Pack>;

/** With no prices, only a pack's rules can turn a write down, and only a `final` one changes the order. */
function unpriced(pack: Pack, writes: readonly Write[]): ReturnType<CompletePack['quote']> {
  const [quotes, denials]: [Quote[], Denial[]] = [[], []];
  for (const write of writes.toSorted((a, b) => Number(a.final ?? false) - Number(b.final ?? false))) {
    const denial = pack.ruleBrokenBy?.(write.call);
    if (denial) denials.push(denial);
    else quotes.push({ intent: write, call: write.call, action: write.action, price: null });
  }
  return { quotes, denials };
}

export function withDefaults(pack: Pack): CompletePack {
  const defaults: Omit<CompletePack, 'instructions' | 'scope' | 'facts' | 'questionGroups' | 'record'> = {
    gather: async () => {},
    answers: () => [],
    remarks: () => [],
    quote: (intents) => unpriced(pack, intents as Write[]),
    pay: async (quotes) =>
      quotes.map((quote) => ({
        ...quote,
        call: { arguments: {}, ...quote.call },
        terms: (quote.intent as Partial<Write>).terms ?? '',
      })),
    overall: () => '',
    ruleBrokenBy: () => null,
    objectionTo: async () => null,
    readBack: async () => 'unknown',
    runningTotal: () => '',
  };
  // Filled in place, since a copy of a class's instance would lose its methods.
  const missing = Object.entries(defaults).filter(([key]) => pack[key as keyof Pack] === undefined);
  return Object.assign(pack, Object.fromEntries(missing)) as CompletePack;
}
