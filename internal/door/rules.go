package door

import (
	"errors"
	"reflect"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/policy"
)

// ErrDenied is behind each refusal by a policy.
var ErrDenied = errors.New("denied by the policy")

// Rules is a policy, made ready for one program. It is immutable.
type Rules struct {
	Policy *policy.Policy
	Asks   bool // a call that the program can reach may need approval
	hosts  map[*bytecode.Host]*guarded
}

// guarded is a host function with what is needed to check and record its calls.
type guarded struct {
	policy.Function
	host    *bytecode.Host
	guard   *policy.Guard // nil if the run has no policy
	targets []target
}

func newGuarded(host *bytecode.Host, p *policy.Policy) *guarded {
	g := &guarded{host: host, Function: policy.Function{Name: host.Path()}}
	goTypes := convert.Targets(host)
	for i, param := range host.Params {
		var goType reflect.Type
		if goTypes != nil {
			goType = goTypes[i]
		}
		g.Params, g.targets = append(g.Params, param.Name), append(g.targets, targetOf(param.Type, goType))
	}
	g.Has = func(param int, steps []string) bool { return g.targets[param].has(steps) }
	if p != nil {
		g.guard = p.Guard(g.Function)
	}
	return g
}

// Preflight checks a policy against the granted libraries, and then the script against the policy.
// It returns the script's calls that can never be allowed, or an error if the policy is at fault.
func Preflight(p *policy.Policy, program *build.Program, libraries []*build.Library) (*Rules, diag.List, error) {
	natives, err := build.Natives(libraries)
	if err != nil {
		return nil, nil, err
	}
	functions := make([]policy.Function, len(natives))
	for i, host := range natives {
		functions[i] = newGuarded(host, nil).Function
	}
	if err := p.Validate(functions); err != nil {
		return nil, nil, err
	}
	rules := &Rules{Policy: p, hosts: map[*bytecode.Host]*guarded{}}
	var refusals diag.List
	for _, f := range program.Reachable() {
		if f.Host != nil && !rules.Asks { // it may be called only through a reference
			rules.Asks = p.Guard(policy.Function{Name: f.Host.Path()}).Asks()
		}
		for _, site := range f.HostSites {
			if rules.hosts[site.Host] == nil {
				rules.hosts[site.Host] = newGuarded(site.Host, p)
			}
			rules.Asks = rules.Asks || rules.hosts[site.Host].guard.Asks()
			if f.Source == program.Source {
				rules.hosts[site.Host].preflight(site, &refusals)
			}
		}
	}
	return rules, refusals.Sorted(), nil
}

func (g *guarded) preflight(site bytecode.HostSite, refusals *diag.List) {
	constants := map[string]any{}
	for i, arg := range site.Args {
		if data, ok := g.targets[i].scalar(arg); ok && arg.IsSet() {
			constants[g.Params[i]] = data
		}
	}
	if d := g.guard.Preflight(constants); d.Effect == policy.Deny {
		refusals.Addf(site.Span, diag.Denied, "%s", g.refusal(d)).
			Hintf("nothing was run; change or remove this call, even if it is in a branch or a try")
	}
}

func (g *guarded) refusal(d policy.Decision) string {
	return "the policy refuses this call of " + g.Name + ": " + d.Reason
}
