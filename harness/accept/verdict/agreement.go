package verdict

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/ports"
	"commbench/results"
	"commbench/results/report"
)

// A Property is something that all hosts should have the same.
type Property int

// The properties.
const (
	Library Property = iota
	Transport
	// State says whether a port is active, down or missing.
	State
	// LinkWidth is in lanes, and LinkSpeed in Mbit/s.
	LinkWidth
	LinkSpeed
	MTU
	PCIe
)

// A Disagreement says that the hosts differ in a property.
type Disagreement struct {
	Property Property
	// Port is the port whose property it is, as most hosts call it, or nothing.
	Port string
	// Values has the commonest value first.
	Values []SharedValue
	// Unused says that MPI does not use the port, and Ample that every host's PCIe link can carry the port's rate.
	Unused, Ample bool
}

// A SharedValue is a value of a property, with the hosts that have it.
type SharedValue struct {
	Value string
	Hosts []string
	// grade is the value as a number where a higher one is better, and otherwise 0.
	grade int64
}

// judgeAgreement compares the hosts' libraries, their transports, and their whole sets of ports.
func (j *judge) judgeAgreement() {
	j.compare(Disagreement{Property: Library}, func(_ int, n *ports.Node) SharedValue {
		return SharedValue{Value: libraryName(n.Library)}
	})
	roles := ports.Roles(j.Nodes)
	rails := ports.Rails(roles, j.Choice)
	for _, role := range roles {
		mayCarry := ports.Includes(rails, role) || role.IsUsed() || mayLieBeneath(role.Typical, role.Model.Carrier) ||
			(len(rails) == 0 && j.wantsRDMA(role.Typical))
		if mayCarry || ports.IsReal(role.Typical) {
			j.judgeRole(role, mayCarry)
		}
	}
	j.judgeCarriers()
}

func (j *judge) wantsRDMA(port results.Port) bool {
	return port.RDMA && j.Choice.Allows(port) && !j.Choice.WantsTCP()
}

// judgeRole compares the ports that have one role.
func (j *judge) judgeRole(role ports.Role, mayCarry bool) {
	for _, property := range []Property{State, LinkWidth, LinkSpeed, MTU, PCIe} {
		about := Disagreement{Property: property, Port: role.Typical.Name, Unused: !mayCarry}
		about.Ample = property == PCIe && !j.isSlowedByPCIe(role)
		j.compare(about, func(i int, n *ports.Node) SharedValue {
			port, found := role.On(i)
			switch {
			case j.isExplained(n, role.Typical):
				return SharedValue{}
			case property == State:
				return stateOf(n, role.Typical, found)
			case !found || (property == LinkWidth && !hasSameLanes(port, role.Typical)):
				return SharedValue{}
			}
			return valueOf(port, property)
		})
	}
}

// isExplained reports whether a host already has a finding on a port, or on an RDMA port that shares its cable.
// What else differs there follows from that.
func (j *judge) isExplained(n *ports.Node, port results.Port) bool {
	return slices.ContainsFunc(j.oddPorts[n.Name], func(odd string) bool {
		oddPort := n.Port(odd)
		sharesCable := oddPort.Interface == port.Name || slices.Contains(n.Beneath(oddPort), port.Name)
		// A port that is down no longer says which interface is its own.
		return odd == port.Name || sharesCable || (oddPort.RDMA && oddPort.Down && !port.RDMA)
	})
}

func (j *judge) isSlowedByPCIe(role ports.Role) bool {
	for i := range j.Nodes {
		port, found := role.On(i)
		if found && ports.HeldBackByPCIe(port) {
			return true
		}
	}
	return false
}

// judgeCarriers compares the ports that carried the bytes, which need not have the same role on every host.
func (j *judge) judgeCarriers() {
	for _, property := range []Property{Transport, LinkSpeed, MTU} {
		j.compare(Disagreement{Property: property}, func(_ int, n *ports.Node) SharedValue {
			if j.oddPorts[n.Name] != nil && j.doubted[n.Name] {
				return SharedValue{}
			}
			return valueOf(n.Carrier, property)
		})
	}
}

func stateOf(n *ports.Node, typical results.Port, isActive bool) SharedValue {
	switch {
	case isActive:
		return SharedValue{Value: "active", grade: 1}
	case n.Port(typical.Name).Down:
		return SharedValue{Value: "down"}
	}
	return SharedValue{Value: "missing"}
}

// hasSameLanes reports whether two ports' lanes have the same speed. Only then can their widths be compared.
func hasSameLanes(a, b results.Port) bool { return a.Mbit*int64(b.Lanes) == b.Mbit*int64(a.Lanes) }

// valueOf returns a port's value of a property, which is empty if it is not known.
func valueOf(port results.Port, property Property) SharedValue {
	switch property {
	case Transport:
		return transportOf(port)
	case MTU:
		return SharedValue{Value: knownNumber(int64(port.MTU))}
	case LinkSpeed:
		return SharedValue{Value: knownNumber(port.Mbit), grade: port.Mbit}
	case LinkWidth:
		return SharedValue{Value: knownNumber(int64(port.Lanes)), grade: int64(port.Lanes)}
	}
	// Links that carry the port's whole rate are equally good, unless one has not reached its own maximum.
	if !ports.HeldBackByPCIe(port) && port.PCIe == port.MaxPCIe && port.PCIe.Lanes > 0 {
		return SharedValue{Value: "full PCIe speed", grade: ports.PCIeMbit(port.PCIe) + port.Mbit}
	}
	return SharedValue{Value: ports.PCIeName(port), grade: ports.PCIeMbit(port.PCIe)}
}

func libraryName(library results.Library) string {
	if library.Device == "" {
		return library.Version
	}
	return library.Version + " (" + library.Device + ")"
}

func transportOf(carrier results.Port) SharedValue {
	switch {
	case carrier.Name == "":
		return SharedValue{}
	case carrier.RDMA:
		return SharedValue{Value: "RDMA", grade: 1}
	}
	return SharedValue{Value: "TCP"}
}

func knownNumber(number int64) string {
	if number <= 0 {
		return ""
	}
	return strconv.FormatInt(number, 10)
}

// A valueFunc returns the value of the i-th host, which is empty if it is not known.
type valueFunc func(i int, n *ports.Node) SharedValue

// sharedValues groups the hosts by their known values, the commonest first.
func (j *judge) sharedValues(valueOf valueFunc) []SharedValue {
	byValue := map[string]SharedValue{}
	for i, n := range j.Nodes {
		own := valueOf(i, n)
		if own.Value != "" {
			own.Hosts = append(byValue[own.Value].Hosts, n.Name)
			byValue[own.Value] = own
		}
	}
	return slices.SortedFunc(maps.Values(byValue), func(a, b SharedValue) int {
		return cmp.Or(len(b.Hosts)-len(a.Hosts), cmp.Compare(a.Value, b.Value))
	})
}

// compare blames the hosts that differ from the standard, which is the best value or else the commonest.
// Unless most hosts have the standard, there are only suspects. The hosts with the best value are never among them.
func (j *judge) compare(about Disagreement, valueOf valueFunc) {
	about.Values = j.sharedValues(valueOf)
	if len(about.Values) < 2 {
		return
	}
	standard := slices.MaxFunc(about.Values, func(a, b SharedValue) int { return cmp.Compare(a.grade, b.grade) })
	var others []string
	for _, value := range about.Values {
		if value.Value != standard.Value {
			others = append(others, value.Hosts...)
		}
	}
	f := claim.Failure(claim.CheckAgreement, report.Mismatch, about)
	f.Port = about.Port
	if about.Property == LinkWidth {
		// A narrow link has a lane down, which is a fault and not a setting.
		f.Check = claim.CheckErrors
		f.Kind = report.LinkErrors
	}
	switch {
	case about.Unused || about.Ample:
		f.Severity = report.SeverityWarn
		f.Suspects = others
	case len(standard.Hosts) > len(others):
		f.Hosts = others
	case standard.grade > 0:
		f.Suspects = others
	default:
		f.Suspects = slices.Concat(others, standard.Hosts)
	}
	j.find(f)
	j.noteOddPorts(about, f.Hosts, others)
}

// noteOddPorts remembers which hosts differ in a port, and which of them are blamed for it.
func (j *judge) noteOddPorts(about Disagreement, blamed, others []string) {
	for _, name := range blamed {
		if about.Property == State {
			j.hasFaultyPort[name] = true
		}
		if about.Property == State || about.Property == MTU {
			j.unfitPorts[name] = append(j.unfitPorts[name], about.Port)
		}
	}
	if !about.Ample && about.Property != Library {
		for _, name := range others {
			j.oddPorts[name] = append(j.oddPorts[name], about.Port)
		}
	}
}
