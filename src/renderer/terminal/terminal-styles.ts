import '@fontsource-variable/jetbrains-mono/wght-italic.css'
import '@fontsource/noto-sans-symbols/symbols-400.css'
import '@fontsource/noto-sans-symbols-2/symbols-400.css'
import '@xterm/xterm/css/xterm.css'
