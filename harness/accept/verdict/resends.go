package verdict

import "slices"

// seesResends reports whether a packet that a host had to send again would show in a counter.
func (j *judge) seesResends(name string) bool {
	return slices.ContainsFunc(j.nodes, func(n *node) bool { return n.Name == name && n.seesResends() })
}
