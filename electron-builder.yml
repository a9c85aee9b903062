appId: app.reprise.desktop
productName: Reprise
directories:
  output: dist
  buildResources: resources/icons
files:
  - bin
  - out
  - resources/icons
  # `out/host` carries its own copy of the native modules.
  - "!node_modules"
  - from: out/host/node_modules
    to: out/host/node_modules
# Shells, hooks and workers run files of the host bundle, which they could not read from an archive.
asar: false
# Both native modules ship Node-API prebuilds.
npmRebuild: false
linux:
  target: dir
  category: Development
