// How an installed agent's version stands to the one that Reprise was tested with.
import { compareVersions } from 'compare-versions'
import { messageOf } from '../../shared/protocol/messages'
import type { AgentDescriptor, Invocation } from '../agents/descriptor'
import { lastWords, runProgram } from '../agents/kit/run-program'

const LIMIT_MS = 30_000

export interface VersionVerdict {
  isTested: boolean
  detail: string
  advice: string | null
}

/** Why a program gave no version. */
export interface VersionFailure {
  /** False if it only did not answer, which a busy machine can cause. */
  isBroken: boolean
  detail: string
  /** Quotes the program, so it is kept out of bug reports. */
  advice: string
}

export function judgeVersion(
  { name, testedVersion, installHint }: AgentDescriptor,
  printed: string,
): VersionVerdict {
  const version = /\d+\.\d+\.\d+/.exec(printed)?.[0]
  if (!version || !testedVersion) {
    const tested = testedVersion ? `tested with ${testedVersion}` : 'no version has been tested'
    return { isTested: false, detail: `${version ?? 'unknown'}; ${tested}`, advice: null }
  }
  const order = compareVersions(version, testedVersion)
  if (order === 0) return { isTested: true, detail: `${version}, as tested`, advice: null }
  return {
    isTested: false,
    detail: `${version}, ${order > 0 ? 'newer' : 'older'} than the tested ${testedVersion}`,
    advice:
      order > 0
        ? `It may well work. Take a turn in ${name}, then run "reprise check".`
        : `It may lack what Reprise needs. Update it with ${installHint}`,
  }
}

export async function checkVersion(
  agent: AgentDescriptor,
  invocation: Invocation,
  signal = AbortSignal.timeout(LIMIT_MS),
): Promise<VersionVerdict | VersionFailure> {
  const tryIt = `Check that ${agent.name} starts in a terminal.`
  try {
    const output = await runProgram({ ...invocation, args: ['--version'] }, { signal })
    if (output.status === 0) return judgeVersion(agent, output.stdout)
    const words = lastWords(output)
    const end = output.status === null ? 'was killed' : `exited with ${output.status}`
    const advice = words ? `${tryIt} It said: ${words}` : tryIt
    return { isBroken: true, detail: `--version ${end}`, advice }
  } catch (error) {
    if (signal.aborted)
      return { isBroken: false, detail: '--version did not answer in time', advice: tryIt }
    return { isBroken: true, detail: 'did not start', advice: `${tryIt} ${messageOf(error)}` }
  }
}
