package play_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/play"
)

func ExampleNew() {
	text := bindings.MustLibrary("text", `@native("shout") fun shout(s: String): String`, bindings.Natives{"shout": strings.ToUpper})
	mux := http.NewServeMux()

	playground, err := play.New(play.Config{
		Libraries: []*bindings.Library{text},
		Limits:    autolang.Limits{Calls: 20},
		Examples:  []play.Example{{Title: "Shout", Script: `@import("text") shout("hello")`}},
	})
	if err != nil {
		log.Fatal(err)
	}
	mux.Handle("/play/", http.StripPrefix("/play", playground))
	link := playground.URL("http://localhost:8080/play/")

	page, _, _ := strings.Cut(link, "=")
	fmt.Println(page)
	// Output: http://localhost:8080/play/#token
}
