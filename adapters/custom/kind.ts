/** Which form of a user's own suite a value of `--suite` names, or `null` when it names no file. */
export function suiteFileKind(suite: string): 'module' | 'mcp' | null {
  if (/^\s*tau2:/i.test(suite)) return null;
  if (/\.[cm]?[jt]s\s*$/i.test(suite)) return 'module';
  return /\.(ya?ml|json)\s*$/i.test(suite) ? 'mcp' : null;
}
