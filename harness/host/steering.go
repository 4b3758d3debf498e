package host

import (
	"os"

	"commbench/harness/transport"
	"commbench/results"
)

// Steering returns the variables that keep every kind of library to one port. It returns none without a port's name.
func (r Root) Steering(name string) []string {
	if name == "" {
		return nil
	}
	host := results.Host{Ports: r.Ports()}
	port := host.Port(name)
	// A host that lacks the port must fail to use it, and not use another.
	port.Name = name
	return transport.Steering(port)
}

// PortsInUse returns the ports that a library in this process is likely to use.
func (r Root) PortsInUse() []results.Port {
	return transport.InEnvironment(os.Environ()).Likely(r.Ports())
}
