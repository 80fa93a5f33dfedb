/** The ways in which assembling a call stops short. The loop catches each and turns it into a reply. */

/** Only the customer can settle this. Questions on one `topic` are counted, so that none is asked for ever. */
export class Question extends Error {
  constructor(
    readonly topic: string,
    text: string,
  ) {
    super(text);
  }
}

/** The policy or the records rule the request out. The message is for the customer. */
export class Refusal extends Error {}

/** The runner has ended the conversation. */
export class Ended extends Error {}
