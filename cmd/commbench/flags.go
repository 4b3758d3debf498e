package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"commbench/harness/notation"
)

// A flag describes a flag that takes a value.
type flag struct {
	name, shorthand string
	// placeholder stands for the value in the help.
	placeholder string
	// byDefault is read as if the user had typed it. If it is empty, the flag's target stays as it is.
	byDefault string
	help      string
}

// A parser reads a flag's text. Its error tells the user what to write instead.
type parser[T any] = func(text string) (T, error)

// addFlag adds a flag whose text is parsed into target as soon as it is read.
func addFlag[T any](command *cobra.Command, target *T, parse parser[T], f flag) {
	addFlagFunc(command, f, func(text string) (err error) {
		*target, err = parse(text)
		return err
	})
}

// addFlagFunc adds a flag that calls set each time that it is given.
func addFlagFunc(command *cobra.Command, f flag, set func(text string) error) {
	value := &flagValue{placeholder: f.placeholder, set: set}
	if f.byDefault != "" {
		if err := value.Set(f.byDefault); err != nil {
			panic(fmt.Sprintf("the default of --%s is wrong: %v", f.name, err))
		}
	}
	command.Flags().SortFlags = false
	command.Flags().VarP(value, f.name, f.shorthand, f.help)
}

// A flagValue implements pflag.Value.
type flagValue struct {
	placeholder, text string
	set               func(text string) error
}

func (v *flagValue) String() string { return v.text }
func (v *flagValue) Type() string   { return v.placeholder }

func (v *flagValue) Set(text string) error {
	v.text = text
	return v.set(text)
}

// listOf reads values with commas between them. A value that is repeated counts once.
func listOf[T comparable](parse parser[T]) parser[[]T] {
	return func(text string) ([]T, error) {
		var values []T
		for word := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(word))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		return values, nil
	}
}

// between reads a whole number within bounds.
func between[T int | int64](least, most T) parser[T] {
	return func(text string) (T, error) {
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil || number < int64(least) || number > int64(most) {
			return 0, fmt.Errorf("give a whole number from %d to %d", least, most)
		}
		return T(number), nil
	}
}

// oneOf reads one of some words, in upper or lower case.
func oneOf[T ~string](choices ...T) parser[T] {
	return func(text string) (T, error) {
		if choice := T(strings.ToLower(text)); slices.Contains(choices, choice) {
			return choice, nil
		}
		var names []string
		for _, choice := range choices {
			names = append(names, string(choice))
		}
		return "", fmt.Errorf("the choices are %s", strings.Join(names, ", "))
	}
}

// longestTime is a year. It keeps sums and multiples of times far from overflowing.
const longestTime = 366 * 24 * time.Hour

// atLeast reads a time with its unit.
func atLeast(least time.Duration) parser[time.Duration] {
	return func(text string) (time.Duration, error) {
		duration, err := time.ParseDuration(strings.ToLower(text))
		if err != nil || duration < least || duration > longestTime {
			return 0, fmt.Errorf("give a time from %s to a year, with its unit, such as 20ms, 30s or 12h", least)
		}
		return duration, nil
	}
}

// fileOf takes a path, and parses the text of the file there.
func fileOf[T any](parse parser[T]) parser[T] {
	return func(path string) (T, error) { return notation.ReadFile(path, parse) }
}
