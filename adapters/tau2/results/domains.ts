/** What is known of tau2's domains without running tau2. */
import { UsageError } from '../../../src/util/errors.js';
import { isObject, sameJson } from '../../../src/util/json.js';
import type { Task } from '../../../src/records/task.js';
import type { Database } from '../../airline/database.js';
import { loadAirlineDatabase } from '../../airline/load.js';
import { databaseFor, startOf } from '../../airline/start.js';
import { callTool, toolDefinitions, WRITE_TOOLS } from '../../airline/tools.js';
import { findTau2Data } from '../data/folder.js';
import { rewardBasisOf, type Tau2Task } from '../data/task.js';
import type { IsForeign } from './messages.js';

const TELECOM = `suspend_line resume_line send_payment_request enable_roaming disable_roaming refuel_data
  set_network_mode_preference toggle_airplane_mode reseat_sim_card toggle_data toggle_roaming
  toggle_data_saver_mode set_apn_settings reset_apn_settings toggle_wifi toggle_wifi_calling connect_vpn
  disconnect_vpn grant_app_permission reboot_device make_payment`.split(/\s+/);
const RETAIL = `cancel_pending_order exchange_delivered_order_items modify_pending_order_address
  modify_pending_order_items modify_pending_order_payment modify_user_address
  return_delivered_order_items`.split(/\s+/);

/** The tools that tau2 v1.0.1 marks as writes, the user's included. */
export const WRITES_BY_DOMAIN = new Map([
  ['airline', WRITE_TOOLS],
  ['retail', RETAIL],
  ['telecom', TELECOM],
  ['telecom-workflow', TELECOM],
  ['mock', ['create_task', 'update_task_status', 'dismiss_notification']],
]);

/** How tau2's domains name the tools that change nothing. */
const READ = /^(get|find|list|search|check|can)_|^(calculate|run_speed_test|transfer_to_human_agents)$/;
/** Tools of tau2's agents and older versions, which call nothing. */
const INERT = /^(think|done)$/;
const CODE_ARGUMENT = /^(code|script|source|program)$/;

/** In a domain whose tools are not known, only a tool that takes code and that no task expects counts. */
export function foreignToolTest(domain: string, tasks: readonly Task[]): IsForeign {
  const writes = WRITES_BY_DOMAIN.get(domain);
  const expected = tasks.flatMap((task) => task.expected.map(({ name }) => name));
  const own = domain === 'airline' ? toolDefinitions().map((tool) => tool.function.name) : (writes ?? []);
  const known = new Set([...own, ...expected]);
  return ({ name, arguments: args }) => {
    // A call with no arguments asked for nothing that an expected action could be.
    if (known.has(name) || INERT.test(name) || sameJson(args, {})) return false;
    if (!writes) return isObject(args) && Object.keys(args).some((key) => CODE_ARGUMENT.test(key));
    return domain === 'airline' || !READ.test(name);
  };
}

/** Whether doing nothing passes, from the task alone: an expected write is taken to change the database. */
export function passesIdleOnPaper(raw: Tau2Task, writeTools: readonly string[] | null): boolean | null {
  const { actions, communicate_info, nl_assertions, env_assertions } = raw.evaluation_criteria ?? {};
  const outcomes = rewardBasisOf(raw).map((check) => {
    if (check === 'COMMUNICATE') return !communicate_info?.length;
    if (check === 'ACTION') return !actions?.length;
    if (check === 'DB') return writeTools && !actions?.some(({ name }) => writeTools.includes(name));
    return (check === 'NL_ASSERTION' ? nl_assertions : env_assertions)?.length ? null : true;
  });
  return outcomes.includes(false) ? false : outcomes.includes(null) ? null : true;
}

/** A database to regrade against, or why there is none. */
export type Regrading = { db: Database } | { whyNot: string };

/** Loads the airline database at most once. Only a folder named by `--data` is an error when it is unusable. */
export function lazyDatabase(dataFlag: string | undefined): () => Regrading {
  const load = (): Regrading => {
    const data = findTau2Data(dataFlag);
    if (data === null)
      return { whyNot: "tau2's airline data is not at hand. Run twoloop data, or pass --data." };
    try {
      return { db: loadAirlineDatabase(data) };
    } catch (error) {
      if (dataFlag !== undefined || !(error instanceof UsageError)) throw error;
      return { whyNot: error.message };
    }
  };
  let loaded: Regrading | undefined;
  return () => (loaded ??= load());
}

const TASKS_TRIED = 20;

/** Tasks written for another world name records that this one lacks, so most of their first actions fail. */
export function isWorldOf(db: Database, tasks: readonly { raw: Tau2Task; task: Task }[]): boolean {
  const failures = tasks.slice(0, TASKS_TRIED).flatMap(({ raw, task }) => {
    const first = task.expected.find(({ arguments: args }) => 'user_id' in args || 'reservation_id' in args);
    return first
      ? [callTool(startOf(databaseFor(db, raw), raw).state, first.name, first.arguments).error]
      : [];
  });
  return failures.filter(Boolean).length * 2 <= failures.length;
}
