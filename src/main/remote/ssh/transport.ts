import type { Transport } from '../transport'
import { SIGNING_IN, startConnection } from './connection'
import { parseDestination } from './destination'

/** @param canShare whether this ssh has ControlMaster */
export function sshTransport(canShare: boolean): Transport {
  return {
    check: ({ destination }) => void parseDestination(destination),
    openingLabel: SIGNING_IN,
    connect: (request) => startConnection(request, canShare),
    sharesScreen: false,
    idleWarning: null,
  }
}
