/** Without a sandbox the copy stands at another path. This makes it work there as the project does at its own. */
import { readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { ancestorsOf, isWithin, realPathOf } from '../../util/paths.js';
import { entriesOf, entryAt, isEnvFile, type Listing } from './project.js';
import type { Snapshot } from './snapshot.js';

/** `node_modules` with its links rebuilt, so that a monorepo's own packages are found in the copy. */
function packagesIn(folder: string): Listing {
  const listing: Listing = new Map([[folder, { kind: 'folder' }]]);
  for (const found of entriesOf(folder)) {
    const path = join(folder, found.name);
    if (found.isDirectory() && /^@|^\.bin$/.test(found.name))
      for (const [place, entry] of packagesIn(path)) listing.set(place, entry);
    else listing.set(path, (found.isSymbolicLink() && entryAt(path)) || { kind: 'linked' });
  }
  return listing;
}

export function relocatable({ listing: project, roots, hidden }: Snapshot): Listing {
  const listing = new Map(project);
  const isOwn = (path: string): boolean => roots.some((root) => isWithin(path, root));
  for (const [folder, { kind }] of project) {
    const packages = kind === 'linked' && basename(folder) === 'node_modules' ? [...packagesIn(folder)] : [];
    if (packages.some(([path, entry]) => entry.kind === 'symlink' && project.has(realPathOf(path))))
      for (const [path, entry] of packages) listing.set(path, entry);
  }
  for (const [path, entry] of listing) {
    if (entry.kind === 'symlink' && isAbsolute(entry.target) && isOwn(entry.target))
      listing.set(path, { ...entry, target: relative(dirname(path), entry.target) || '.' });
  }
  // What lies above and beside the project is reached through links.
  const above = roots.flatMap(ancestorsOf).filter((folder) => folder !== realpathSync(tmpdir()));
  for (const path of above.flatMap((folder) => entriesOf(folder).map(({ name }) => join(folder, name)))) {
    if (!listing.has(path) && !hidden.has(path) && !isEnvFile(path)) listing.set(path, { kind: 'linked' });
  }
  return listing;
}

/** The folders of the project that a virtual environment imports from, after `pip install -e`. */
export function editableFolders(listing: Listing): string[] {
  const linked = [...listing].flatMap(([path, { kind }]) => (kind === 'linked' ? path : []));
  const environments = linked.filter((path) => entryAt(join(path, 'pyvenv.cfg')));
  const records = environments.flatMap((cwd) =>
    globSync('lib/python*/site-packages/{*.pth,__editable__*.py}', { cwd, absolute: true }),
  );
  // A .pth file lists folders to search. The other kind names each package's own.
  const folders = records.flatMap((record) => {
    const text = readFileSync(record, 'utf8');
    if (record.endsWith('.pth')) return text.split('\n').map((line) => line.trim());
    return [...text.matchAll(/: '(\/[^']+)'/g)].map(([, path]) => dirname(path!));
  });
  return [...new Set(folders)].filter((path) => listing.get(path)?.kind === 'folder');
}
