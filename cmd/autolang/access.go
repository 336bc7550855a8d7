package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy/policyfile"
	"github.com/autolang/autolang/std/csv"
	"github.com/autolang/autolang/std/file"
	"github.com/autolang/autolang/std/http"
)

// accessFlags say what a script may reach, and on what terms.
type accessFlags struct {
	// The names of files are pointers so that an empty one, from an unset variable, is an error and not "no policy".
	Policy        *string  `placeholder:"FILE" help:"Allow only the calls that a YAML or JSON policy allows."`
	Mount         []string `sep:"none" placeholder:"NAME=DIR" help:"Grant std/file and std/csv, with DIR read-only as NAME."`
	MountWritable []string `sep:"none" placeholder:"NAME=DIR" help:"The same, but the script may write up to 64 MiB to DIR."`
	AllowURL      []string `sep:"none" placeholder:"URL" help:"Grant std/http, for URL and what is below it."`
}

const fileQuota = 64 << 20

func (f *accessFlags) access(c *console) (libs []*bindings.Library, opts []autolang.Option, err error) {
	if f.Policy != nil {
		data, err := readBytes(*f.Policy)
		if err != nil {
			return nil, nil, err
		}
		rules, err := policyfile.Parse(*f.Policy, data)
		if err != nil {
			return nil, nil, err
		}
		opts = append(opts, autolang.WithPolicy(rules))
	}
	if len(f.Mount)+len(f.MountWritable) > 0 {
		files, err := f.files(c)
		if err != nil {
			return nil, nil, err
		}
		libs = append(libs, files.Library(), csv.Library())
	}
	if len(f.AllowURL) == 0 {
		return libs, opts, nil
	}
	var config http.Config
	for _, url := range f.AllowURL {
		config.Endpoints = append(config.Endpoints, http.Endpoint{URL: url})
	}
	web, err := http.Library(config)
	return append(libs, web), opts, err
}

func (f *accessFlags) files(c *console) (*file.FS, error) {
	files := file.New(fileQuota)
	for i, mount := range append(f.Mount, f.MountWritable...) {
		name, dir, ok := strings.Cut(mount, "=")
		if !ok {
			return nil, fmt.Errorf("the mount %q must be written NAME=DIR", mount)
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		c.opened = append(c.opened, root)
		if i < len(f.Mount) {
			err = files.Mount(name, root)
		} else {
			err = files.MountWritable(name, root, fileQuota)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
