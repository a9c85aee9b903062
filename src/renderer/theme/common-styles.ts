// What every page starts with: the workspace, a phone's, and the one that pairs.
import '@fontsource-variable/inter'
import '@fontsource-variable/jetbrains-mono'
import './tokens.css'
import './base.css'
import '../ui/controls.css'
import '../ui/overlays.css'
