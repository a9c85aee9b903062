import type { Platform } from './contract/platform'
import { linux } from './linux/linux'
import { mac } from './mac/mac'
import { windows } from './windows/windows'

const SYSTEMS: Partial<Record<NodeJS.Platform, Platform>> = { darwin: mac, win32: windows }

/** The files beside this one build on it, and are the same on every system. */
export const system: Platform = SYSTEMS[process.platform] ?? linux
