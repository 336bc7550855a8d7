module github.com/autolang/autolang/examples/openai

go 1.26.0

require (
	github.com/openai/openai-go/v3 v3.105.0
	github.com/autolang/autolang v0.0.0
	github.com/stretchr/testify v1.12.1
)

require (
	github.com/alecthomas/participle/v2 v2.1.4 // indirect
	github.com/coder/websocket v1.8.15 // indirect
	github.com/kljensen/snowball v0.10.0 // indirect
	github.com/shopspring/decimal v1.6.0 // indirect
	github.com/tidwall/gjson v1.20.1 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.2.1 // indirect
	github.com/tidwall/sjson v1.2.5 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b // indirect
	golang.org/x/text v0.43.0 // indirect
)

replace github.com/autolang/autolang => ../..
