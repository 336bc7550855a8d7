package main

import (
	"fmt"
	"log"

	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/cmd/autolang-names/testdata/shop"
)

// Shout makes text louder.
func Shout(text string, times int) string { return text }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	fmt.Print(must(agent.New([]*bindings.Library{
		must(bindings.FromClient("shop", shop.New(), names)),
		must(bindings.FromClient[any]("stock", shop.NewStock(), names)),
		must(bindings.FromFuncs("text", bindings.Natives{"shout": Shout}, names)),
	})).Description)
}
