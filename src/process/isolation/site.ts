/** The sandbox of a harness that runs a model's commands: one in a workspace, or one with a shell of its own. */
import { basename, delimiter, join } from 'node:path';
import type { Env, HarnessSpec } from '../../records/harness.js';
import type { ContainerImage } from '../../records/workspace.js';
import { ancestorsOf, packagePath } from '../../util/paths.js';
import type { Argv, Launch } from '../tree.js';
import { confinedMounts, DEVICES, isSystem, mountsShowing } from './confined.js';
import { installsNamedBy, installsOf } from './installs.js';
import { statsOf } from './project.js';
import { inSandbox, type Mount, onceInside, readOnly, writable } from './sandbox.js';
import type { Snapshot } from './snapshot.js';

/** twoloop's own files in a workspace's sandbox. */
export const OWN_FILES = '/.twoloop';
const OWN_BIN = join(OWN_FILES, 'bin');

/** Where a harness meets its workspace. */
export interface Site {
  /** The episode's copy of an image, when the harness runs inside it. */
  image?: ContainerImage & { copy: string };
  /** The folder that becomes `/tmp` outside an image. */
  tmp: string;
  mounts: Mount[];
  cwd?: string;
  env: Env;
  /** Starts a sandbox in the workspace's namespaces. */
  enter?(argv: Argv): Argv;
}

export interface ConfinedHarness {
  harness: HarnessSpec;
  snapshot: Snapshot;
  argv: Argv;
  /** Its whole environment, and the part that only leads to this machine's folders. */
  env: Env;
  inherited: Env;
  /** The mounts of its project and its `HOME`. */
  own: Mount[];
}

/** The image's own system files stay. This machine's Node is the last choice, so that a task can install its own. */
function imageMounts(
  { root, copy }: ContainerImage & { copy: string },
  installs: string[],
  hidden: string[],
): Mount[] {
  const isNode = (path: string): boolean => isSystem(path) && basename(path) === 'node';
  const lacking = installs.filter((path) => !isNode(path) && !(isSystem(path) && statsOf(root + path)));
  return [
    writable(copy, '/'),
    ['--tmpfs', OWN_FILES],
    readOnly(installs.find(isNode) ?? process.execPath, join(OWN_BIN, 'node')),
    ...mountsShowing(lacking, hidden),
  ];
}

/** With a site, what the harness leaves running outlives it, so that the tests find a server that it started. */
export function confinedLaunch(
  { harness, snapshot, argv, env, inherited, own }: ConfinedHarness,
  site: Site,
): Launch {
  const { image, enter } = site;
  const hidden = [...snapshot.hidden];
  const programs = [...(harness.installed ?? []), ...Object.values({ ...harness.named, ...harness.sources })];
  const installs = [
    ...installsOf(programs, env.PATH ?? ''),
    ...['dist', 'harnesses', 'package.json'].map((name) => packagePath(name)),
  ];
  const packages = [packagePath(), ...snapshot.roots.flatMap(ancestorsOf)].map((one) =>
    join(one, 'node_modules'),
  );
  const links = [...snapshot.listing.values()].flatMap((entry) =>
    entry.kind === 'symlink' ? entry.target : [],
  );
  const machine = (): Mount[] => [
    writable(site.tmp, '/tmp'),
    ...confinedMounts(
      [
        ...installs,
        ...installsNamedBy(env),
        ...installsOf([process.execPath, ...packages, ...links.filter((one) => one.startsWith('/'))], ''),
      ],
      hidden,
    ),
  ];
  const mounts = [
    ...(image ? imageMounts(image, installs, hidden) : machine()),
    ...DEVICES,
    ...own,
    ...site.mounts,
    ...(image ? [] : [['--remount-ro', '/']]),
  ];
  const given = Object.entries(env).filter(([name, value]) => !image || inherited[name] !== value);
  const inside = { ...site.env, ...(image && { PATH: [site.env.PATH, env.PATH, OWN_BIN].join(delimiter) }) };
  const variables = { ...Object.fromEntries(given), ...onceInside(inside) };
  const sandbox = inSandbox(argv, site.cwd ?? harness.cwd, mounts, { lingers: true, isRoot: !!enter });
  return { argv: enter?.(sandbox) ?? sandbox, env: variables, sandboxed: true };
}
