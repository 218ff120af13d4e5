version: '3'

vars:
  PROGRAM: .build/obsidian-cli-mcp{{exeExt}}
  MCPB: npx --yes @anthropic-ai/mcpb@2.1.2

tasks:
  default:
    silent: true
    cmds:
      - task --list

  build:
    desc: Build the program into .build
    run: once
    cmds:
      - go build -o {{.PROGRAM}} ./cmd/obsidian-cli-mcp

  test:
    desc: Run the tests; flags follow --, as in task test -- -race
    cmds:
      - go test {{.CLI_ARGS}} ./...

  test:windows:
    desc: Run the Windows build's tests under Wine 10 or later; packages and flags follow --
    platforms: [linux, darwin]
    preconditions:
      - sh: command -v wine
        msg: Wine is not installed; version 10 or later is needed
    env:
      GOOS: windows
      GOARCH: amd64
      WINEDEBUG: -all
      TEST_PROGRAMS: 'Z:{{.ROOT_DIR}}/.build/windows'
    cmds:
      - go build -o .build/windows/ ./cli/internal/standin ./cli/internal/standin/thin ./server/pdfworker/internal/alone
      - go test -exec wine -p 1 -timeout 30m {{.CLI_ARGS | default "./..."}}

  test:casefold:
    desc: Run the store, move, undo and git tests on a disk that ignores case (needs CASEFOLD_MOUNT)
    cmds:
      - go test -count=1 -v -timeout 30m ./server/internal/casefold

  lint:
    desc: Run gofmt, go vet and golangci-lint
    cmds:
      - cmd: 'files=$(gofmt -l auth cli cmd deploy policy server transport) && test -z "$files" || { echo "gofmt would change: $files"; exit 1; }'
        silent: true
      - go vet ./...
      - golangci-lint run --allow-parallel-runners ./...

  lint:snippets:
    desc: Type-check the JavaScript snippets against Obsidian's typings (needs Node.js)
    cmds:
      - npm ci --prefix .ci/snippets --no-audit --no-fund
      - npm run --prefix .ci/snippets check

  generate:
    desc: Rewrite the generated files under docs
    deps: [build]
    cmds:
      - ./{{.PROGRAM}} config schema > docs/settings.schema.json
      - go generate ./...

  bench:
    desc: Measure the program beside other servers and ripgrep; flags follow --
    cmds:
      - go run ./cmd/obsidian-cli-mcp/internal/bench {{.CLI_ARGS}}

  conformance:
    desc: Run the official MCP conformance suite and Inspector (needs Node.js 22)
    deps: [build]
    cmds:
      - bash .ci/conformance

  smoke:stdio:
    desc: Check the built program's handshake, its 42 tools and its PDF worker
    deps: [build]
    cmds:
      - go test ./cmd/obsidian-cli-mcp -count=1 -run '^TestSmoke(Stdio|PDF)$' -v -args -program {{joinPath .ROOT_DIR .PROGRAM | shellQuote}}

  smoke:live:
    desc: Try every write route in a scratch folder of your real vault; flags follow --
    deps: [build]
    cmds:
      - ./{{.PROGRAM}} doctor --live {{.CLI_ARGS}}

  package:
    desc: Build archives, MCPB bundles and checksums into .build/package (VERSION=v1.2.3 TARGETS=darwin/arm64)
    cmds:
      - go run ./cmd/obsidian-cli-mcp/internal/release -version '{{.VERSION}}' -targets '{{.TARGETS}}'

  package:check:
    desc: Unpack the built bundles and run mcpb validate on each (needs Node.js)
    cmds:
      - |
        for bundle in .build/package/*.mcpb; do
          rm -rf .build/bundle
          {{.MCPB}} unpack "$bundle" .build/bundle
          {{.MCPB}} validate .build/bundle/manifest.json
        done
