import { bridge } from '../host/bridge'
import { showInfo } from './toast-store'

/** For text that the user did not select, and so cannot see being copied. */
export async function copyAndSay(text: string, what: string): Promise<void> {
  await bridge.writeClipboard(text)
  showInfo(`${what} copied.`)
}
