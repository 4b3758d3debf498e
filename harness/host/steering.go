package host

import (
	"os"

	"commbench/harness/plan"
	"commbench/harness/transport"
	"commbench/results"
)

// Steering returns the variables that keep every kind of library to a rail. It returns none for a zero rail.
func (r Root) Steering(rail plan.Rail) []string {
	if rail.Port == "" {
		return nil
	}
	host := &results.Host{Ports: r.Ports()}
	name := rail.PortOn(host)
	port := host.Port(name)
	// A host that lacks the port must fail to use it, and not use another.
	port.Name = name
	return transport.Steering(port)
}

// PortsInUse returns the ports that a library in this process is likely to use.
func (r Root) PortsInUse() []results.Port {
	return transport.InEnvironment(os.Environ()).Likely(r.Ports())
}
