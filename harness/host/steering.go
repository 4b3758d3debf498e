package host

import "commbench/results"

// Steering returns the variables that keep every kind of library to one port. It returns none for an unknown port.
func (r Root) Steering(name string) []string {
	for _, port := range r.Facts().Ports {
		if port.Name == name {
			return []string{"UCX_NET_DEVICES=" + name}
		}
	}
	return nil
}

// PortsInUse returns the ports that a library in this process is likely to use.
func (r Root) PortsInUse() []results.Port { return r.Facts().Ports }
