import { join } from 'node:path'
import { homeOf } from '../kit/environment'
import { movingOf } from '../kit/pi-family/moving'
import { ANY_PROVIDER, signInLacks } from '../kit/sign-in'
import type { SessionMoving } from '../moving-contract'
import { agentFolder, filing, transcriptFolder } from './location'

/** Sign-ins are rows of `agent.db`, which is not opened. So only an OMP that never ran is noticed. */
const SET_UP = ['agent.db', 'models.yml', 'models.yaml', 'models.json', '.env']

export const moving: SessionMoving = {
  ...movingOf(filing, transcriptFolder),
  lacks(launch) {
    const { env } = launch
    const files = SET_UP.map((name) => join(agentFolder(launch, 'XDG_DATA_HOME'), name))
    const signs = { variables: ANY_PROVIDER, files: [...files, join(homeOf(env), '.env')] }
    return env.OMP_AUTH_BROKER_TOKEN ? [] : signInLacks('OMP', env, signs, 'Use /login in it.')
  },
}
