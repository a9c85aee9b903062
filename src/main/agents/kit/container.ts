// An agent in a container shares only a home folder with this machine. Everything is worked out
// with this machine's paths, and translated as the agent is started and as its events come back.
import { randomUUID } from 'node:crypto'
import { realpathSync, rmSync } from 'node:fs'
import { join, posix, relative, sep } from 'node:path'
import { isInFolder } from '../../../shared/protocol/history'
import { literally } from '../../../shared/text/patterns'
import { makePrivateFolder, writePrivateFile } from '../../base/files'
import { quoteForSh } from '../../platform/programs'
import type { Container, Invocation } from '../descriptor'

/** A prefix such as `docker exec` passes no variables on, and a token must not be an argument. */
const ENTER =
  '. "$0" || exit; unset REPRISE_HOOK_URL; rm -f "$0"; cd "$1" 2>/dev/null; shift; exec "$@"'
/** The variables' file is removed after this long, in case the container never started. */
const VARIABLES_LIFE_MS = 120_000
const NOT_PASSED = /^(PATH|PWD)$/

export function sharedPath({ home }: Container, ...parts: string[]): string {
  return join(home, '.reprise', ...parts)
}

/** Makes a folder in the shared home. The container can write links, and must not lead this machine's writes elsewhere. */
export function makeSharedFolder(container: Container, ...parts: string[]): string {
  const home = realpathSync(container.home)
  for (let depth = 0; depth <= parts.length; depth++) {
    const folder = sharedPath(container, ...parts.slice(0, depth))
    makePrivateFolder(folder)
    if (!isInFolder(realpathSync(folder), home))
      throw new Error(`${folder} leads out of ${container.home}.`)
  }
  return sharedPath(container, ...parts)
}

/** Null for a path that is not in the mounted home. */
export function pathOutside({ home, homeInside }: Container, path: string): string | null {
  const normal = posix.normalize(path)
  return isInFolder(normal, homeInside) ? join(home, posix.relative(homeInside, normal)) : null
}

function pathsInside({ home, homeInside }: Container, text: string): string {
  return text.replace(new RegExp(`${literally(home)}(?![\\w.-])`, 'g'), () => homeInside)
}

/** The invocation to start on this machine, so that the agent runs in its container. */
export function enclosed(invocation: Invocation): Invocation {
  const { container, program, args, cwd, env } = invocation
  if (!container) return invocation
  const { login, prefix, homeInside, home } = container
  const lines = Object.keys({ ...login, ...env })
    .filter((name) => /^[A-Za-z_]\w*$/.test(name) && !NOT_PASSED.test(name))
    .flatMap((name) => {
      const value = env[name]
      if (value === undefined) return `unset ${name}\n`
      return value === login[name] && name !== 'TERM'
        ? []
        : `export ${name}=${quoteForSh(pathsInside(container, value))}\n`
    })
  const file = join(makeSharedFolder(container, 'variables'), randomUUID())
  writePrivateFile(file, lines.join(''))
  setTimeout(() => rmSync(file, { force: true }), VARIABLES_LIFE_MS).unref()
  const fileInside = posix.join(homeInside, ...relative(home, file).split(sep))
  const words = [cwd, ...program, ...args].map((word) => pathsInside(container, word))
  return { program: prefix, args: ['sh', '-c', ENTER, fileInside, ...words], cwd, env: login }
}
