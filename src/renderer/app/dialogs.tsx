import type { ReactNode } from 'react'
import { AgentsDialog } from '../agents/agents-dialog'
import { ConsentDialog } from '../agents/consent-dialog'
import { StartAgentDialog } from '../agents/start-agent-dialog'
import { ShortcutsDialog } from '../commands/shortcuts-dialog'
import { LayoutDialog } from '../git/layout-dialog'
import { RemoveWorktreeDialog } from '../git/remove-worktree-dialog'
import { TaskDialog } from '../git/task-dialog'
import { OutsideAgentsDialog } from '../history/outside-agents'
import { DeleteSessionDialog, RenameSessionDialog } from '../history/session-dialogs'
import { HandoverDialog } from '../moves/handover-dialog'
import { MoveDialog } from '../moves/move-dialog'
import { StandbyDialog } from '../moves/standby-dialog'
import { Palette } from '../palette/palette'
import { ConfirmCloseDialog } from '../panes/confirm-close-dialog'
import { BroadcastDialog } from '../prompts/broadcast-dialog'
import { ConnectDialog } from '../remote/connect-dialog'
import { RemoteFolderDialog } from '../remote/folder-dialog'
import { HostsDialog } from '../remote/hosts-dialog'
import { PortsDialog } from '../remote/ports-dialog'
import { ReportDialog } from '../restore/report-dialog'
import { SettingsDialog } from '../settings/settings-dialog'
import { ReadinessDialog } from '../status/readiness-dialog'
import { useView } from '../ui/view-store'
import { AboutDialog, HelpDialog } from './help-dialogs'
import { QuitDialog } from './quit-dialog'

export function Dialogs(): ReactNode {
  const dialog = useView((view) => view.dialog)
  switch (dialog?.kind) {
    case 'shortcuts':
      return <ShortcutsDialog />
    case 'agents':
      return <AgentsDialog />
    case 'start-agent':
      return <StartAgentDialog />
    case 'consent':
      return <ConsentDialog {...dialog} />
    case 'confirm-close':
      return <ConfirmCloseDialog {...dialog} />
    case 'report':
      return <ReportDialog />
    case 'readiness':
      return <ReadinessDialog />
    case 'connect':
      return <ConnectDialog host={dialog.host} />
    case 'remote-folder':
      return <RemoteFolderDialog {...dialog} />
    case 'hosts':
      return <HostsDialog />
    case 'ports':
      return <PortsDialog host={dialog.host} />
    case 'adopt':
      return <OutsideAgentsDialog />
    case 'rename-session':
      return <RenameSessionDialog session={dialog.session} />
    case 'delete-session':
      return <DeleteSessionDialog session={dialog.session} />
    case 'palette':
      return <Palette />
    case 'settings':
      return <SettingsDialog />
    case 'devices':
      return <SettingsDialog page="Devices" />
    case 'broadcast':
      return <BroadcastDialog />
    case 'task':
      return <TaskDialog workspace={dialog.workspace} />
    case 'remove-worktree':
      return <RemoveWorktreeDialog place={dialog.place} />
    case 'move':
      return <MoveDialog {...dialog} />
    case 'handover':
      return <HandoverDialog {...dialog} />
    case 'standby':
      return <StandbyDialog />
    case 'layout':
      return <LayoutDialog workspace={dialog.workspace} />
    case 'help':
      return <HelpDialog />
    case 'about':
      return <AboutDialog />
    case 'quit':
      return <QuitDialog />
    case undefined:
      return null
  }
}
