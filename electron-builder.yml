# Packages the example. `npm run package` first bundles it into example/dist-release, without the harness.
appId: dev.electron-dev-harness.terminal-manager
productName: Terminal Manager
directories:
  app: example
  output: release
files:
  - dist-release/**
  - '!node_modules/**'
extraMetadata:
  main: dist-release/main.js
npmRebuild: false
linux:
  target: dir
  category: Development
  executableName: terminal-manager
mac:
  target: dir
  identity: null
win:
  target: dir
