// The login Keychain is unlocked for a desktop session, and not for what ssh starts.
import { type RunTool, runTool } from './tools'

const LOCKED_WARNING =
  "This Mac's Keychain is locked to the host, which was not started from the desktop, so agents " +
  'that keep their sign-in there, as Claude Code does, will ask for it again. Run ' +
  '"security unlock-keychain" in one of its panes. For a lasting fix, log in at its screen, and ' +
  'run "reprise host install" and "reprise host restart".'

/** About this process and its children. A check that cannot be made gives no warning. */
export async function keychainWarnings(run: RunTool = runTool): Promise<string[]> {
  try {
    // In a desktop session, asking about a locked Keychain would put a dialog on the screen.
    const session = await run('/bin/launchctl', ['managername'])
    if (session.status !== 0 || session.output.trim() === 'Aqua') return []
    const { status } = await run('/usr/bin/security', ['show-keychain-info'])
    return status === 0 ? [] : [LOCKED_WARNING]
  } catch {
    return []
  }
}
