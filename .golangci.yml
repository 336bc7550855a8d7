version: "2"

run:
  build-tags: [integration, removals]

linters:
  default: standard
  enable: [depguard, errorlint, unconvert]
  settings:
    # Imports run one way. docs/architecture.md has the layout.
    depguard:
      rules:
        lexer:
          list-mode: strict
          files: ["**/lexer/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/diag
        parser:
          list-mode: strict
          files: ["**/parser/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/wasmstack
            - github.com/autolang/autolang/lexer
            - github.com/autolang/autolang/parser/internal/adapter
            - github.com/autolang/autolang/internal/slab
            - github.com/autolang/autolang/internal/ast
            - github.com/autolang/autolang/internal/diag
            - github.com/alecthomas/participle/v2
        types:
          list-mode: strict
          files: ["**/types/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/wasmstack
            - github.com/autolang/autolang/internal/diag
            - github.com/autolang/autolang/internal/message
            - github.com/autolang/autolang/internal/value
            - github.com/autolang/autolang/internal/builtin
            - github.com/autolang/autolang/internal/ast
            - github.com/autolang/autolang/internal/ir
            - github.com/autolang/autolang/internal/lower
            - github.com/autolang/autolang/internal/hint
            - github.com/autolang/autolang/internal/depend
            - github.com/autolang/autolang/lexer
            - github.com/autolang/autolang/internal/session
            - github.com/autolang/autolang/internal/slab
        lower:
          list-mode: strict
          files: ["**/internal/lower/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/diag
            - github.com/autolang/autolang/internal/value
            - github.com/autolang/autolang/internal/builtin
            - github.com/autolang/autolang/internal/ast
            - github.com/autolang/autolang/internal/ir
            - github.com/autolang/autolang/internal/slab
            - github.com/autolang/autolang/internal/bytecode
        hint:
          list-mode: strict
          files: ["**/internal/hint/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/diag
            - github.com/autolang/autolang/internal/ast
        session:
          list-mode: strict
          files: ["**/internal/session/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/value
            - github.com/autolang/autolang/internal/bytecode
        compiler:
          list-mode: strict
          files: ["**/compiler/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/wasmstack
            - github.com/autolang/autolang/internal/diag
            - github.com/autolang/autolang/internal/value
            - github.com/autolang/autolang/internal/builtin
            - github.com/autolang/autolang/internal/ir
            - github.com/autolang/autolang/internal/bytecode
        flow:
          list-mode: strict
          files: ["**/internal/flow/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/wasmstack
            - github.com/autolang/autolang/internal/diag
            - github.com/autolang/autolang/internal/value
            - github.com/autolang/autolang/internal/builtin
            - github.com/autolang/autolang/internal/ir
            - github.com/autolang/autolang/internal/bytecode
            - github.com/autolang/autolang/internal/slab
            - github.com/autolang/autolang/internal/wire
        vm:
          list-mode: strict
          files: ["**/vm/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/wasmstack
            - github.com/autolang/autolang/internal/diag
            - github.com/autolang/autolang/internal/value
            - github.com/autolang/autolang/internal/builtin
            - github.com/autolang/autolang/internal/bytecode
            - github.com/autolang/autolang/internal/run
            - github.com/autolang/autolang/internal/message
        # The host's side of a call sees no value of the VM.
        host-side:
          list-mode: strict
          files: ["**/internal/wire/*.go", "**/internal/hostcall/*.go", "**/internal/hostcode/*.go", "**/internal/journal/*.go", "**/internal/saved/*.go", "**/internal/native/*.go", "**/internal/message/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/policy$
            - github.com/autolang/autolang/internal/depend
            - github.com/autolang/autolang/internal/diag
            - github.com/autolang/autolang/internal/hostcode
            - github.com/autolang/autolang/internal/journal
            - github.com/autolang/autolang/internal/message
            - github.com/autolang/autolang/internal/wire
        # A guest is also built for WebAssembly, and has no use for the host's pools.
        guest:
          files: ["**/internal/guest/*.go", "**/internal/protocol/*.go", "**/internal/transfer/*.go", "!$test"]
          deny:
            - {pkg: os, desc: a guest has only the streams that it is given}
            - {pkg: net, desc: a guest has only the streams that it is given}
            - {pkg: github.com/autolang/autolang/internal/pool, desc: it is the host's}
            - {pkg: github.com/autolang/autolang/internal/remote, desc: it is the host's}
        remote:
          files: ["**/internal/remote/*.go", "!$test"]
          deny:
            - {pkg: github.com/autolang/autolang/lexer, desc: the host never reads an isolated script}
            - {pkg: github.com/autolang/autolang/parser, desc: the host never reads an isolated script}
            - {pkg: github.com/autolang/autolang/internal/guest, desc: the host never runs an isolated script}
        # These know nothing of scripts or of the protocol.
        guests:
          list-mode: strict
          files: ["**/internal/pool/*.go", "**/internal/confine/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang/internal/pool
            - github.com/landlock-lsm/go-landlock/landlock
            - golang.org/x/net/bpf
            - golang.org/x/sys/unix
        wazero:
          files: ["$all", "!**/isolate/wasm/*.go"]
          deny:
            - {pkg: github.com/tetratelabs/wazero, desc: only those who import isolate/wasm should link it}
        # The host chooses the SDK, and links it itself.
        telemetry:
          list-mode: strict
          files: ["**/otelautolang/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/autolang/autolang$
            - github.com/autolang/autolang/bindings$
            - go.opentelemetry.io/otel$
            - go.opentelemetry.io/otel/attribute$
            - go.opentelemetry.io/otel/codes$
            - go.opentelemetry.io/otel/metric$
            - go.opentelemetry.io/otel/trace$
        playground-backend:
          files: ["**/play/internal/**", "!$test"]
          deny:
            - {pkg: net/http, desc: it must also work where there is no server}
        below-the-root:
          files: ["**/internal/**", "**/stdlib/**", "**/bindings/*.go", "**/policy/*.go", "!**/agent/**", "!**/cmd/**", "!**/play/**", "!**/isolate/**", "!**/internal/httpgate/**", "!**/internal/jshost/**", "!$test"]
          deny:
            - {pkg: "github.com/autolang/autolang$", desc: the root package imports these}
            - {pkg: github.com/autolang/autolang/agent, desc: it imports the root package}
            - {pkg: net/http, desc: the root package must stay small}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
