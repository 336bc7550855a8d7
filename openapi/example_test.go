package openapi_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/openapi"
)

type userToken struct{}

// petShop lists Tom to anyone who has the token.
func petShop() (server *httptest.Server, document []byte) {
	document, err := os.ReadFile("testdata/pets.yaml")
	if err != nil {
		log.Fatal(err)
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret-token" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprint(w, `[{"id": 7, "name": "Tom"}]`)
	})), document
}

func ExampleLibrary() {
	server, document := petShop()
	defer server.Close()
	baseURL, token := server.URL, "secret-token"

	lib, err := openapi.Library("shop", document, openapi.Config{
		URL:         baseURL,
		Credentials: map[string]string{"Authorization": "Bearer " + token},
	})
	if err != nil {
		log.Fatal(err)
	}
	result, err := autolang.Run(`@import("shop")
		shop.pets_list(kind = "cat").map { it.name }`, []*bindings.Library{lib})

	fmt.Println(result.Value, err)
	for _, each := range lib.LeftOut() {
		fmt.Println(each.Name+":", each.Reason)
	}
	// Output:
	// [Tom] <nil>
	// pets/set-photo: its body is image/png, and only JSON, URL-encoded forms and text can be sent
}

func ExampleLibrary_credentialsOfTheRun() {
	server, document := petShop()
	defer server.Close()
	baseURL := server.URL

	lib, err := openapi.Library("shop", document, openapi.Config{
		URL: baseURL,
		CredentialsFor: func(ctx context.Context) (map[string]string, error) {
			token, _ := ctx.Value(userToken{}).(string)
			return map[string]string{"Authorization": "Bearer " + token}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	const script = `@import("shop")
		try { shop.pets_list().size } catch (e: HostException) { e.status }`
	for _, token := range []string{"secret-token", "stale-token"} {
		result, err := autolang.RunContext(context.WithValue(context.Background(), userToken{}, token), script, []*bindings.Library{lib})
		fmt.Println(result.Value, err)
	}
	// Output:
	// 1 <nil>
	// 401 <nil>
}
