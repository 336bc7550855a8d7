// Command sqlite is an HTTP service that runs each caller's script against that caller's rows.
//
//	go run . &
//	curl -H 'X-Tenant: north' --data-binary '@-' localhost:8080/run <<< '@import("shop") shop.orders().size'
package main

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"log"
	"net/http"
	"time"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

func main() {
	address, path := flag.String("listen", "localhost:8080", "where to listen"), flag.String("db", "shop.db", "the database file")
	flag.Parse()
	store, err := openStore(*path)
	if err != nil {
		log.Fatal(err)
	}
	shop, err := store.library()
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal((&http.Server{Addr: *address, Handler: service(shop), ReadTimeout: 10 * time.Second}).ListenAndServe())
}

func service(libs ...*bindings.Library) http.Handler {
	const maxScript = 64 << 10
	mux := http.NewServeMux()
	mux.HandleFunc("POST /run", func(w http.ResponseWriter, r *http.Request) {
		tenant := r.Header.Get("X-Tenant") // a real service takes this from its authentication
		if tenant == "" {
			http.Error(w, "the X-Tenant header is missing", http.StatusUnauthorized)
			return
		}
		script, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxScript))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx := context.WithValue(r.Context(), tenantKey{}, tenant)
		result, err := autolang.RunContext(ctx, string(script), libs, autolang.WithLimits(autolang.Limits{Timeout: 5 * time.Second}))
		answer := map[string]any{"output": result.Output, "value": result.Value}
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			answer["error"] = err.Error()
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		if err := json.NewEncoder(w).Encode(answer); err != nil {
			log.Print(err)
		}
	})
	return mux
}
