// How an installed agent's version stands to the one that Reprise was tested with.
import { compareVersions } from 'compare-versions'
import type { AgentDescriptor, Invocation } from '../agents/descriptor'
import { runProgram } from '../agents/kit/run-program'

const LIMIT_MS = 30_000

export interface VersionVerdict {
  isTested: boolean
  detail: string
  advice: string | null
}

export function judgeVersion(
  { name, testedVersion }: AgentDescriptor,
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
    advice: `It may well work. Take a turn in ${name}, then run "reprise check".`,
  }
}

export async function checkVersion(
  agent: AgentDescriptor,
  invocation: Invocation,
): Promise<VersionVerdict> {
  const signal = AbortSignal.timeout(LIMIT_MS)
  const output = await runProgram({ ...invocation, args: ['--version'] }, { signal }).catch(
    () => null,
  )
  return judgeVersion(agent, output?.status === 0 ? output.stdout : '')
}
