package results

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// A Variant is a kernel with everything that shapes it, except the size and the ranks.
type Variant struct {
	Kernel    string        `json:"kernel"`
	Algorithm string        `json:"algorithm,omitempty"`
	Type      string        `json:"type,omitempty"`
	Op        string        `json:"op,omitempty"`
	Root      int           `json:"root,omitempty"`
	Imbalance time.Duration `json:"imbalance_ns,omitempty"`
	// Synchronous, Prepost and Cold are the ping-pong's ways of sending.
	Synchronous bool `json:"synchronous,omitempty"`
	Prepost     bool `json:"prepost,omitempty"`
	Cold        bool `json:"cold,omitempty"`
	// Options has the kernel's other options, so that a new one needs no new field.
	Options Options `json:"options,omitempty"`
}

// The algorithms of a collective.
const (
	AlgorithmLibrary = "library"
	AlgorithmOrdered = "ordered"
)

// Options holds "name=value" words in the order of their names. It is text so that variants can be compared.
// An option at its default is left out, and neither a name nor a value has a space in it.
type Options string

// Values returns the options by name.
func (o Options) Values() map[string]string {
	values := map[string]string{}
	for word := range strings.FieldsSeq(string(o)) {
		name, value, _ := strings.Cut(word, "=")
		values[name] = value
	}
	return values
}

// With returns the options with one of them set. An empty value takes it out.
func (o Options) With(name, value string) Options {
	values := o.Values()
	values[name] = value
	var assignments []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if values[key] != "" {
			assignments = append(assignments, key+"="+values[key])
		}
	}
	return Options(strings.Join(assignments, " "))
}
