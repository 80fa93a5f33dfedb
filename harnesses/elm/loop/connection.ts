import type { Action, ActResult, Client } from '../../client.js';
import { Ended } from './signals.js';

/** Sends tool calls and messages to the runner, and counts turns. */
export class Connection {
  turns = 0;

  constructor(private readonly client: Pick<Client, 'act'>) {}

  async send(action: Action): Promise<ActResult['messages']> {
    this.turns++;
    const { messages, done } = await this.client.act(action);
    if (done) throw new Ended();
    return messages;
  }
}
