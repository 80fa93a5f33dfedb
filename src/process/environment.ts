const ALLOWED = new RegExp(
  `^(${[
    'PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\\w+|TZ|TMPDIR|XDG_(CACHE|CONFIG|DATA)_HOME',
    'LD_LIBRARY_PATH|DYLD_(FALLBACK_)?LIBRARY_PATH|NODE_PATH|JAVA_HOME|GOPATH|GOROOT|CARGO_HOME|RUSTUP_HOME',
    'VIRTUAL_ENV|CONDA_PREFIX|PYTHONPATH|PYTHONHOME|PYENV_ROOT|PYENV_VERSION',
  ].join('|')})$`,
);

/** What a child needs to find its interpreter and libraries, and nothing that could hold a key. */
export function allowedEnvironment(env: NodeJS.ProcessEnv = process.env): Record<string, string> {
  const kept = Object.entries(env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && ALLOWED.test(entry[0]),
  );
  // A killed Python would otherwise take its buffered output with it.
  return { ...Object.fromEntries(kept), PYTHONUNBUFFERED: '1' };
}
