import { homedir } from 'node:os'

/** Fills in a leading `~`, as a shell would. */
export function withHome(path: string, home: string = homedir()): string {
  return path.replace(/^~(?=[\\/]|$)/, () => home)
}
