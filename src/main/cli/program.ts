import type { Command } from 'commander'
import { VERSION } from '../machine/host/version'
import { addAdoptVerb } from './adopt-verb'
import { addAskVerb } from './ask-verb'
import { addAttachVerb } from './attach-verb'
import { addCompletionVerbs } from './completion'
import { addDoctorVerb } from './doctor'
import { addEventsVerb } from './events-verb'
import { addHookVerbs } from './hook-verbs'
import { addHostVerbs } from './host-verbs'
import { addInboxVerb } from './inbox-verb'
import { addMcpVerb } from './mcp/verb'
import { addOpenVerb } from './open-window'
import { addPaneVerbs } from './pane-verbs'
import { addRemoteVerbs } from './remote-verbs'
import { addRestoreVerbs } from './restore-verbs'
import { programWith } from './run-command'
import { addSchemeVerbs } from './scheme-verbs'
import { addSelftestVerb } from './selftest/verb'
import { addSessionVerbs } from './session-verbs'
import { addStandbyVerbs } from './standby-verbs'
import { addTaskVerb } from './task-verbs'
import { addTasksVerbs } from './tasks-verbs'
import { addTrackVerb } from './track-verb'
import { addWebVerbs } from './web-verbs'
import { addWorkspaceVerbs } from './workspace-verbs'

export function createProgram(): Command {
  return programWith([
    addOpenVerb,
    addHostVerbs,
    addPaneVerbs,
    addInboxVerb,
    addEventsVerb,
    addAttachVerb,
    addRestoreVerbs,
    addTaskVerb,
    addTasksVerbs,
    addStandbyVerbs,
    addWebVerbs,
    addWorkspaceVerbs,
    addSchemeVerbs,
    addSessionVerbs,
    addAskVerb,
    addAdoptVerb,
    addRemoteVerbs,
    addHookVerbs,
    addMcpVerb,
    addTrackVerb,
    addDoctorVerb,
    addSelftestVerb,
    addCompletionVerbs,
  ]).version(VERSION)
}
