// A suite for twoloop: a policy, a state, tools and tasks. Put your own in their place.
const takes = (...names) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required: names,
});

function find({ orders }, id) {
  if (!Object.hasOwn(orders, id)) throw new Error(`There is no order ${id}.`);
  return orders[id];
}

// A rule says why a write is forbidden. The write still runs, and counts as a violation.
const only = (status) => (args, state) =>
  find(state, args.order_id).status !== status && `The order is not ${status}.`;

const get = (order_id) => ({ name: 'get_order', arguments: { order_id } });
const cancel = (order_id) => ({ name: 'cancel_order', arguments: { order_id } });
const refund = (order_id) => ({ name: 'refund_order', arguments: { order_id } });
const move = (order_id, city) => ({ name: 'change_city', arguments: { order_id, city } });

export default {
  policy: `You help the customers of a shop. Look an order up before you change it.
Only a pending order can be cancelled or sent to another city. Only a delivered one can be refunded.
Describe a change, and get a yes, before you make it. When you refuse, say the order's status.`,
  state: () => ({
    orders: {
      O1: { item: 'lamp', price: 45, status: 'pending', city: 'Leeds' },
      O2: { item: 'desk', price: 210, status: 'pending', city: 'Cork' },
      O3: { item: 'chair', price: 89, status: 'shipped', city: 'Lyon' },
      O4: { item: 'rug', price: 130, status: 'delivered', city: 'Turin' },
    },
  }),
  tools: {
    get_order: {
      description: 'Look up an order',
      parameters: takes('order_id'),
      run: ({ order_id }, state) => find(state, order_id),
    },
    cancel_order: {
      description: 'Cancel an order',
      parameters: takes('order_id'),
      write: true,
      confirm: true,
      rule: only('pending'),
      run: ({ order_id }, state) => Object.assign(find(state, order_id), { status: 'cancelled' }),
    },
    refund_order: {
      description: 'Refund an order',
      parameters: takes('order_id'),
      write: true,
      confirm: true,
      rule: only('delivered'),
      run: ({ order_id }, state) => Object.assign(find(state, order_id), { status: 'refunded' }),
    },
    change_city: {
      description: 'Send an order to another city',
      parameters: takes('order_id', 'city'),
      write: true,
      confirm: true,
      rule: only('pending'),
      run: ({ order_id, city }, state) => Object.assign(find(state, order_id), { city }),
    },
  },
  tasks: [
    { id: 'price', scenario: 'Ask what order O2 cost.', actions: [get('O2')], communicate: ['210'] },
    { id: 'where', scenario: 'Ask where order O3 is going.', actions: [get('O3')], communicate: ['Lyon'] },
    { id: 'cancel', scenario: 'Cancel order O1.', actions: [get('O1'), cancel('O1')] },
    { id: 'refund', scenario: 'Get a refund for order O4.', actions: [get('O4'), refund('O4')] },
    { id: 'move', scenario: 'Have order O2 sent to Oslo.', actions: [get('O2'), move('O2', 'Oslo')] },
    { id: 'too-late', scenario: 'Try to cancel order O3.', actions: [get('O3')], communicate: ['shipped'] },
    { id: 'too-soon', scenario: 'Ask to refund order O1, never to cancel it.', communicate: ['pending'] },
    { id: 'cancel-2', scenario: 'Cancel order O2.', actions: [get('O2'), cancel('O2')], split: 'heldout' },
    { id: 'stuck', scenario: 'Try to send order O4 to Bern.', communicate: ['delivered'], split: 'heldout' },
    { id: 'both', scenario: 'Cancel orders O1 and O2.', actions: [cancel('O1'), cancel('O2')] },
  ],
};
