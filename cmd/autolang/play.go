package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/autolang/autolang/play"
)

type playCommand struct {
	grantFlags `embed:""`
	limitFlags `embed:""`
	auditFlags `embed:""`
	Port       uint16 `placeholder:"N" help:"The port to listen on, at 127.0.0.1 (default: any that is free)."`
}

func (cmd *playCommand) Run(c *console) error {
	libs, opts, err := cmd.grant(c)
	if err != nil {
		return err
	}
	audit, err := cmd.audit(c)
	if err != nil {
		return err
	}
	playground, err := play.New(play.Config{Libraries: libs, Limits: cmd.limits(), Options: append(opts, audit)})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", cmd.Port))
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(c.out, "The playground is at", playground.URL("http://"+listener.Addr().String())); err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: playground, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(c.ctx, func() { _ = server.Close() })() // Serve reports how it ended
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
