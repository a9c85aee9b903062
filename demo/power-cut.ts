// The `power-cut` command in a pane.
import { requestCut } from './power-switch'

await requestCut(process.argv[2])
