package verdict

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"commbench/results/report"
)

// A Property is something that all hosts should have the same.
type Property int

// The properties.
const (
	Library Property = iota
	Transport
	MTU
	// LinkSpeed is in Mbit/s, and LinkWidth in lanes.
	LinkSpeed
	LinkWidth
)

// A Disagreement says that the hosts differ in a property.
type Disagreement struct {
	Property Property
	// Values has the commonest value first.
	Values []SharedValue
}

// A SharedValue is a value of a property, with the hosts that have it.
type SharedValue struct {
	Value string
	Hosts []string
	// grade is the value as a number where a higher one is better, and otherwise 0.
	grade int64
}

// valueOf returns a host's value of a property, which is empty if it is not known.
func (n *node) valueOf(property Property) SharedValue {
	switch property {
	case Library:
		return SharedValue{Value: n.libraryName()}
	case Transport:
		return SharedValue{Value: n.transportName()}
	case MTU:
		return SharedValue{Value: knownNumber(int64(n.port.MTU))}
	case LinkSpeed:
		return SharedValue{Value: knownNumber(n.port.Mbit), grade: n.port.Mbit}
	default:
		return SharedValue{Value: knownNumber(int64(n.port.Lanes)), grade: int64(n.port.Lanes)}
	}
}

func (n *node) libraryName() string {
	if n.Library.Device == "" {
		return n.Library.Version
	}
	return n.Library.Version + " (" + n.Library.Device + ")"
}

func (n *node) transportName() string {
	switch {
	case n.port.Name == "":
		return ""
	case n.port.RDMA:
		return "RDMA"
	}
	return "TCP"
}

func knownNumber(number int64) string {
	if number <= 0 {
		return ""
	}
	return strconv.FormatInt(number, 10)
}

// sharedValues groups the hosts by their known values, the commonest first.
func sharedValues(nodes []*node, property Property) []SharedValue {
	byValue := map[string]SharedValue{}
	for _, n := range nodes {
		own := n.valueOf(property)
		if own.Value != "" {
			own.Hosts = append(byValue[own.Value].Hosts, n.Name)
			byValue[own.Value] = own
		}
	}
	return slices.SortedFunc(maps.Values(byValue), func(a, b SharedValue) int {
		return cmp.Or(len(b.Hosts)-len(a.Hosts), cmp.Compare(a.Value, b.Value))
	})
}

// judgeAgreement blames the hosts that differ from the standard, which is the best value or else the commonest.
// Unless most hosts have the standard, there are only suspects. The hosts with the best value are never among them.
func (j *judge) judgeAgreement(property Property) {
	values := sharedValues(j.nodes, property)
	if len(values) < 2 {
		return
	}
	standard := slices.MaxFunc(values, func(a, b SharedValue) int { return cmp.Compare(a.grade, b.grade) })
	var others []string
	for _, value := range values {
		if value.Value != standard.Value {
			others = append(others, value.Hosts...)
		}
	}
	f := failure(CheckAgreement, report.Mismatch, Disagreement{Property: property, Values: values})
	if property == LinkWidth {
		// A narrow link has a lane down, which is a fault and not a setting.
		f.Check = CheckErrors
		f.Kind = report.LinkErrors
	}
	switch {
	case len(standard.Hosts) > len(others):
		f.Hosts = others
	case standard.grade > 0:
		f.Suspects = others
	default:
		f.Suspects = slices.Concat(others, standard.Hosts)
	}
	j.find(f)
}
