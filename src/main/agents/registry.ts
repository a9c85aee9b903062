import type { AgentId } from '../../shared/protocol/agents'
import { amp } from './amp/descriptor'
import { claude } from './claude/descriptor'
import { codex } from './codex/descriptor'
import { commandCode } from './command-code/descriptor'
import { copilot } from './copilot/descriptor'
import { cursor } from './cursor/descriptor'
import type { AgentDescriptor } from './descriptor'
import { droid } from './droid/descriptor'
import { dsh } from './dsh/descriptor'
import { gemini } from './gemini/descriptor'
import { grok } from './grok/descriptor'
import { hermes } from './hermes/descriptor'
import { kilo } from './kilo/descriptor'
import { kimi } from './kimi/descriptor'
import { kiro } from './kiro/descriptor'
import { letta } from './letta/descriptor'
import { omp } from './omp/descriptor'
import { opencode } from './opencode/descriptor'
import { pi } from './pi/descriptor'
import { qwen } from './qwen/descriptor'

export const AGENTS: Record<AgentId, AgentDescriptor> = {
  hermes,
  claude,
  codex,
  kimi,
  gemini,
  opencode,
  copilot,
  qwen,
  pi,
  letta,
  grok,
  kilo,
  omp,
  kiro,
  dsh,
  droid,
  cursor,
  amp,
  'command-code': commandCode,
}
