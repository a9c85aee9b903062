// Prints where Electron is, having fetched it if need be. An npm install's `reprise` asks this.
import { main } from './setup/common.mjs'
import { ensureElectron } from './setup/electron.mjs'

await main(() => console.log(JSON.stringify(ensureElectron())))
