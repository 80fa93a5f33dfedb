const ALLOWED = new RegExp(
  `^(${[
    'PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\\w+|TZ|TMPDIR|XDG_(CACHE|CONFIG|DATA)_HOME',
    'LD_LIBRARY_PATH|DYLD_(FALLBACK_)?LIBRARY_PATH|NODE_PATH|JAVA_HOME|GOPATH|GOROOT|CARGO_HOME|RUSTUP_HOME',
    'VIRTUAL_ENV|CONDA_PREFIX|PYTHONPATH|PYTHONHOME|PYENV_ROOT|PYENV_VERSION',
  ].join('|')})$`,
);

/** Each switches telemetry off. A value that would switch it on is not passed. */
const OPT_OUTS: Record<string, RegExp> = {
  OPENAI_AGENTS_DISABLE_TRACING: /^(1|true)$/i,
  LANGSMITH_TRACING: /^(?!true$|1$)/i,
  OTEL_SDK_DISABLED: /./,
  DO_NOT_TRACK: /./,
};

const isKept = (name: string, value: string): boolean =>
  ALLOWED.test(name) || (Object.hasOwn(OPT_OUTS, name) && OPT_OUTS[name]!.test(value));

/** What a child needs to find its interpreter and libraries, the telemetry opt-outs, and nothing that could hold a key. */
export function allowedEnvironment(env: NodeJS.ProcessEnv = process.env): Record<string, string> {
  const kept = Object.entries(env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && isKept(entry[0], entry[1]),
  );
  // A killed Python would otherwise take its buffered output with it.
  return { ...Object.fromEntries(kept), PYTHONUNBUFFERED: '1' };
}
