import { setFlagsFromString } from 'node:v8'
import { app } from 'electron'

const FLAG = '--optimize-for-size'
/** V8 rejects cached code from under other flags, so this comes after the cache has been saved. */
const AFTER_START_MS = 4000

/** Has V8 give back spare heap, in the page and in this process. Call it before the app is ready. */
export function keepHeapsSmall(): void {
  const given = app.commandLine.getSwitchValue('js-flags')
  app.commandLine.appendSwitch('js-flags', `${FLAG} ${given}`.trim())
  setTimeout(() => setFlagsFromString(FLAG), AFTER_START_MS).unref()
}
