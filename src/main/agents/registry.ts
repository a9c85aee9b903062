import type { AgentId } from '../../shared/agents'
import { claude } from './claude/descriptor'
import { codex } from './codex/descriptor'
import type { AgentDescriptor } from './descriptor'
import { hermes } from './hermes/descriptor'

export const AGENTS: Record<AgentId, AgentDescriptor> = { hermes, claude, codex }
