/** An episode's `HOME` is empty, so the tools that are installed in the real one are told where they are. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { quote } from 'shell-quote';

const TOOL_HOMES = {
  PYTHONUSERBASE: '.local',
  PYENV_ROOT: '.pyenv',
  UV_PYTHON_INSTALL_DIR: '.local/share/uv/python',
  POETRY_VIRTUALENVS_PATH: '.cache/pypoetry/virtualenvs',
  CONDA_ENVS_PATH: '.conda/envs',
  RUSTUP_HOME: '.rustup',
  CARGO_HOME: '.cargo',
  GOMODCACHE: 'go/pkg/mod',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  VOLTA_HOME: '.volta',
  COREPACK_HOME: '.cache/node/corepack',
};

export function homeVariables(home: string, tmp: string): Record<string, string> {
  const tools = Object.entries(TOOL_HOMES)
    .map(([name, folder]): [string, string] => [name, process.env[name] ?? join(homedir(), folder)])
    .filter(([, path]) => existsSync(path));
  return {
    ...Object.fromEntries(tools),
    HOME: home,
    TMPDIR: tmp,
    XDG_CACHE_HOME: join(home, '.cache'),
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_DATA_HOME: join(home, '.local/share'),
    // uv would install the copy into the real environment, and npm would look for updates in every episode.
    UV_NO_SYNC: '1',
    npm_config_update_notifier: 'false',
  };
}

/** A shell command's `~/PATH` or `$HOME/PATH` keeps meaning the real file, where there is one. */
export function withRealHome(command: string): string {
  const inHome = /((?<=^|[\s=:])~|\$HOME|\$\{HOME\})(\/[^\s'":;&|<>()]+)/g;
  return command.replace(inHome, (whole, home: string, rest: string) => {
    const path = homedir() + rest;
    if (!existsSync(path)) return whole;
    return home === '~' ? quote([path]) : path;
  });
}
