package catalog

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"commbench/results"
)

// Settings is what a kernel's options set.
type Settings struct {
	Variant results.Variant
	// Algorithms take turns at each size.
	Algorithms []string
	// Window is how many messages a stream keeps in flight, or 0 for the default.
	Window int
	// Perturb, unless zero, adds the sizes that lie that many bytes below and above each size.
	Perturb int64
}

// Variants returns the variant once for each algorithm.
func (s Settings) Variants() []results.Variant {
	if len(s.Algorithms) == 0 {
		return []results.Variant{s.Variant}
	}
	var variants []results.Variant
	for _, algorithm := range s.Algorithms {
		variant := s.Variant
		variant.Algorithm = algorithm
		variants = append(variants, variant)
	}
	return variants
}

// Defaults returns the kernel's settings when no option is given.
func (k *Kernel) Defaults() Settings {
	settings := Settings{Variant: results.Variant{Kernel: k.Name}}
	if k.Repetition == collectiveCall {
		settings.Variant.Algorithm = results.AlgorithmLibrary
	}
	for _, option := range k.Options {
		if choice, isChoice := option.Value.(Choice); isChoice && choice.Default != "" {
			choice.Set(&settings, choice.Default)
		}
	}
	return settings
}

// An Option becomes a flag of the kernel's command.
type Option struct {
	Name, Help string
	// Placeholder stands for its value in the help.
	Placeholder string
	Value       Value
	// Describe, if set, returns the words that tell a variant's curve from others, or nothing at the default.
	Describe func(results.Variant) string
	// Column, if set, returns the cell of a CSV column that has the option's name.
	Column func(results.Variant) string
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
	given := func(variant results.Variant) string { return variant.Options.Values()[name] }
	set := func(s *Settings, value string) {
		if value == choices[0] {
			value = ""
		}
		s.Variant.Options = s.Variant.Options.With(name, value)
	}
	return Option{
		Name: name, Help: help, Placeholder: "which",
		Value:  Choice{Choices: choices, Default: choices[0], Set: set},
		Column: func(variant results.Variant) string { return cmp.Or(given(variant), choices[0]) },
		Describe: func(variant results.Variant) string {
			if given(variant) == "" {
				return ""
			}
			return given(variant) + " " + name
		},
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

// The options that several collectives have.
var (
	movedTypeOption = Option{
		Name: "type", Placeholder: "type",
		Help:  "the type of the elements: " + alternatives(typeNames(Types)) + " (default byte)",
		Value: Choice{Choices: typeNames(Types), Set: setType},
	}
	reducedTypeOption = Option{
		Name: "type", Placeholder: "type",
		Help:  "the type of the elements: " + alternatives(typeNames(ReducibleTypes)),
		Value: Choice{Choices: typeNames(ReducibleTypes), Default: "float", Set: setType},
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
