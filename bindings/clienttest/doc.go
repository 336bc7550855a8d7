// Package clienttest tries bindings.FromClient on real clients, against servers on loopback.
// It is a module of its own, so that nobody else depends on them.
package clienttest

// The generated packages are committed. To write them again takes protoc, protoc-gen-go, protoc-gen-go-grpc and sqlc.
//go:generate protoc --go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative shoppb/shop.proto
//go:generate sqlc generate
