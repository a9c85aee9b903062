import { join } from 'node:path'
import { findFlag } from '../kit/arguments'
import { movingOf } from '../kit/pi-family/moving'
import { ANY_PROVIDER, signInLacks } from '../kit/sign-in'
import type { SessionMoving } from '../moving-contract'
import { parser } from './arguments'
import { agentFolder, filing, transcriptFolder } from './location'

export const moving: SessionMoving = {
  ...movingOf(filing, transcriptFolder),
  lacks(launch) {
    if (findFlag(parser.parse(launch.args), '--api-key')) return []
    const files = ['auth.json', 'models.json'].map((name) => join(agentFolder(launch), name))
    return signInLacks('Pi', launch.env, { variables: ANY_PROVIDER, files }, 'Use /login in it.')
  },
}
