import type { Action, ActResult, Client } from '../../client.js';
import { Ended } from './signals.js';

/** The one way out to the environment and the customer. It counts turns. */
export class Line {
  turns = 0;

  constructor(private readonly client: Pick<Client, 'act'>) {}

  async send(action: Action): Promise<ActResult['messages']> {
    this.turns++;
    const { messages, done } = await this.client.act(action);
    if (done) throw new Ended();
    return messages;
  }
}
