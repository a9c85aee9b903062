import { showInfo } from '../base/toast-store'
import { bridge } from '../host/bridge'

/** For text that the user did not select, and so cannot see being copied. */
export async function copyAndSay(text: string, what: string): Promise<void> {
  await bridge.writeClipboard(text)
  showInfo(`${what} copied.`)
}
