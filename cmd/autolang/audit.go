package main

import (
	"errors"
	"os"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/policy"
)

// auditFlags are for the commands that run scripts.
type auditFlags struct {
	Audit       *string `placeholder:"FILE" help:"Append a JSON line to FILE before and after each host call."`
	AuditValues bool    `help:"Put the arguments in the audit, and not only their hash."`
}

// audit returns a nil option if none is wanted.
func (f *auditFlags) audit(c *console) (autolang.Option, error) {
	if f.Audit == nil {
		if f.AuditValues {
			return nil, errors.New("--audit-values needs --audit")
		}
		return nil, nil
	}
	log, err := os.OpenFile(*f.Audit, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	c.opened = append(c.opened, log)
	audit := policy.JSONLines(log)
	audit.Values = f.AuditValues
	return autolang.WithAudit(audit), nil
}
