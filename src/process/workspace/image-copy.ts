/** An episode's own copy of an image. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ContainerImage } from '../../records/workspace.js';
import { isWithin, realPathOf } from '../../util/paths.js';
import { statsOf } from '../isolation/project.js';
import { type Mount, readOnly } from '../isolation/sandbox.js';
import { runBriefly } from '../service.js';
import { canOverlay, overlay } from './namespaces.js';

const COPY_TIMEOUT_MS = 600_000;
/** A container's engine provides these. */
const FROM_MACHINE = ['/etc/resolv.conf', '/etc/hosts'];

let overlays: Promise<boolean> | undefined;

async function copyWhole(from: string, to: string): Promise<void> {
  const { status, stderr } = await runBriefly(['cp', '-a', `${from}/.`, to], { timeoutMs: COPY_TIMEOUT_MS });
  if (status !== 0) throw new Error(`the image could not be copied: ${stderr}`);
}

/**
 * The copy stands at `at` once `mounts` are made. The working folder is copied to `folder.real`, where the runner
 * can read it, and the result's `folder` is where it came from.
 */
export async function copyImage(
  { root }: ContainerImage,
  at: string,
  folder: { seen: string; real: string },
): Promise<{ mounts: Mount[]; folder: string | null }> {
  // An image's absolute links mean its own files, and here they would lead to the machine's.
  const isOwn = (path: string): boolean => isWithin(realPathOf(root + path), realPathOf(root));
  if (!isOwn(folder.seen))
    throw new Error(`the image's ${folder.seen} is a link. Set workdir to the real folder`);
  const origin = existsSync(root + folder.seen) ? root + folder.seen : null;
  if (origin) await copyWhole(origin, folder.real);

  mkdirSync(at);
  const isOverlay = await (overlays ??= canOverlay(root));
  if (!isOverlay) await copyWhole(root, at);
  const provided = (source: string, path: string): Mount[] =>
    existsSync(root + dirname(path)) && isOwn(dirname(path)) && !statsOf(root + path)?.isSymbolicLink()
      ? [readOnly(source, at + path)]
      : [];
  // A user namespace has one user, and apt would change to another to download.
  const aptSettings = join(dirname(at), 'apt.conf');
  writeFileSync(aptSettings, 'APT::Sandbox::User "root";\n');
  const mounts = [
    ...(isOverlay ? [overlay(root, at)] : []),
    ...FROM_MACHINE.flatMap((path) => provided(path, path)),
    ...provided(aptSettings, '/etc/apt/apt.conf.d/00twoloop'),
  ];
  return { mounts, folder: origin };
}
