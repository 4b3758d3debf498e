package catalog

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"commbench/kernels/pattern"
	"commbench/results"
)

// An Option becomes a flag of the kernel's command.
type Option struct {
	Name, Help string
	// Placeholder stands for its value in the help.
	Placeholder string
	// Value is nil for an option that has no flag, since another option sets it.
	Value Value
	// Describe, if set, returns the words that tell a variant's curve from others, or nothing at the default.
	Describe func(results.Variant) string
	// Column, if set, returns the cell of a CSV column that has the option's name.
	Column func(results.Variant) string
	// Shape, if set, changes a copy of the kernel where the variant's Options have a value for this option.
	Shape func(k *Kernel, variant results.Variant, value string)
	// InSuite lists the values that the suite measures besides the default.
	InSuite []string

	// others lists the choices that are not the default.
	others []string
}

// A Value is what an option takes: a Switch, a Number, a Duration, a Choice or a ChoiceList.
type Value interface{ isValue() }

// A Switch is on or off.
type Switch struct{ Set func(*Settings, bool) }

// A Number is a whole number within bounds.
type Number struct {
	Least, Most int64
	Set         func(*Settings, int64)
}

// A Duration is a time.
type Duration struct {
	Set func(*Settings, time.Duration)
}

// A Choice is one of some words.
type Choice struct {
	Choices []string
	Default string
	Set     func(*Settings, string)
}

// A ChoiceList is one or more of some words, with commas between them.
type ChoiceList struct {
	Choices []string
	Default string
	Set     func(*Settings, []string)
}

func (Switch) isValue()     {}
func (Number) isValue()     {}
func (Duration) isValue()   {}
func (Choice) isValue()     {}
func (ChoiceList) isValue() {}

// Describe returns the words that tell a variant of the kernel from the default one.
func (k *Kernel) Describe(variant results.Variant) []string {
	var phrases []string
	for _, option := range k.Options {
		if option.Describe == nil {
			continue
		}
		if phrase := option.Describe(variant); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// ownChoice declares an option that the variant keeps in its Options, so that nothing outside the catalog
// needs to know of it. The first choice is the default.
func ownChoice(name, help string, choices ...string) Option {
	set := func(s *Settings, value string) {
		s.Variant.Options = s.Variant.Options.With(name, unlessDefault(value, choices))
	}
	return Option{
		Name: name, Help: help, Placeholder: "which",
		Value:    Choice{Choices: choices, Default: choices[0], Set: set},
		Column:   func(variant results.Variant) string { return cmp.Or(variant.Options.Values()[name], choices[0]) },
		Describe: describeAs(name, name),
		others:   choices[1:],
	}
}

// ownList is an ownChoice that takes several values, each of which gives a curve.
func ownList(name, help string, choices ...string) Option {
	set := func(s *Settings, values []string) {
		var kept []string
		for _, value := range values {
			kept = append(kept, unlessDefault(value, choices))
		}
		s.setList(name, kept)
	}
	option := ownChoice(name, help, choices...)
	option.Placeholder = "list"
	option.Value = ChoiceList{Choices: choices, Default: choices[0], Set: set}
	return option
}

func unlessDefault(value string, choices []string) string {
	if value == choices[0] {
		return ""
	}
	return value
}

// describeByValue describes an option by its value alone, as in "nonblocking".
func describeByValue(name string) func(results.Variant) string {
	return func(variant results.Variant) string { return variant.Options.Values()[name] }
}

// describeAs describes an option by its value and then a noun, as in "skewed counts".
func describeAs(name, noun string) func(results.Variant) string {
	return func(variant results.Variant) string {
		if value := variant.Options.Values()[name]; value != "" {
			return value + " " + noun
		}
		return ""
	}
}

// variantSwitch declares an option that turns on one field of the variant.
func variantSwitch(name, help, phrase string, field func(*results.Variant) *bool) Option {
	return Option{
		Name: name, Help: help,
		Value: Switch{Set: func(s *Settings, on bool) { *field(&s.Variant) = on }},
		Describe: func(variant results.Variant) string {
			if !*field(&variant) {
				return ""
			}
			return phrase
		},
	}
}

// MaxRanks is the most ranks that a launch may have.
const MaxRanks = 1 << 17

const defaultReducedType = "float"

// The options that several collectives have.
var (
	movedTypeOption = Option{
		Name: "type", Placeholder: "type",
		Help:  "the type of the elements: " + alternatives(typeNames(pattern.Types)) + " (default byte)",
		Value: Choice{Choices: typeNames(pattern.Types), Set: setType},
	}
	reducedTypeOption = Option{
		Name: "type", Placeholder: "type",
		Help:  "the type of the elements: " + alternatives(typeNames(pattern.ReducibleTypes)),
		Value: Choice{Choices: typeNames(pattern.ReducibleTypes), Default: defaultReducedType, Set: setType},
	}
	opOption = Option{
		Name: "op", Placeholder: "op",
		Help:  "the operation that combines the values: " + alternatives(opNames()),
		Value: Choice{Choices: opNames(), Default: "sum", Set: func(s *Settings, op string) { s.Variant.Op = op }},
		Describe: func(variant results.Variant) string {
			if variant.Op == "" {
				return ""
			}
			return variant.Op + " of " + variant.Type
		},
	}
	rootOption = Option{
		Name: "root", Placeholder: "rank", Help: "the rank that is the root (default 0)",
		Value: Number{Most: MaxRanks - 1, Set: func(s *Settings, root int64) { s.Variant.Root = int(root) }},
		Describe: func(variant results.Variant) string {
			if variant.Root == 0 {
				return ""
			}
			return fmt.Sprintf("root %d", variant.Root)
		},
	}
	imbalanceOption = Option{
		Name: "imbalance", Placeholder: "time",
		Help:  "hold one rank back this long before each call, to tell waiting from communicating",
		Value: Duration{Set: func(s *Settings, delay time.Duration) { s.Variant.Imbalance = delay }},
		Describe: func(variant results.Variant) string {
			if variant.Imbalance == 0 {
				return ""
			}
			return fmt.Sprintf("one rank %s late", variant.Imbalance)
		},
	}
)

func setType(s *Settings, name string) { s.Variant.Type = name }

// alternatives lists words as "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func typeNames(types []pattern.Type) (names []string) {
	for _, t := range types {
		names = append(names, t.Name)
	}
	return names
}

func opNames() (names []string) {
	for _, op := range pattern.Ops {
		names = append(names, op.Name)
	}
	return names
}
