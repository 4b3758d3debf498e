package main

import (
	"strconv"

	"github.com/spf13/pflag"

	"commbench/kernels/catalog"
)

// bindOption makes a flag of an option that a kernel declares.
func bindOption(flags *pflag.FlagSet, option catalog.Option, settings *catalog.Settings) {
	switch value := option.Value.(type) {
	case catalog.Switch:
		flags.BoolFunc(option.Name, option.Help, setter(strconv.ParseBool, value.Set, settings))
	case catalog.Number:
		bindValue(flags, option, "", setter(between(value.Least, value.Most), value.Set, settings))
	case catalog.Duration:
		bindValue(flags, option, "", setter(atLeast(0), value.Set, settings))
	case catalog.Choice:
		bindValue(flags, option, value.Default, setter(oneOf(value.Choices...), value.Set, settings))
	case catalog.ChoiceList:
		bindValue(flags, option, value.Default, setter(listOf(oneOf(value.Choices...)), value.Set, settings))
	}
}

// setter returns a function that parses an option's text and applies it to the settings.
func setter[T any](
	parse func(string) (T, error), set func(*catalog.Settings, T), settings *catalog.Settings,
) func(string) error {
	return func(text string) error {
		value, err := parse(text)
		if err == nil {
			set(settings, value)
		}
		return err
	}
}

func bindValue(flags *pflag.FlagSet, option catalog.Option, fallback string, set func(string) error) {
	parse := func(text string) (string, error) { return text, set(text) }
	flag(flags, new(string), parse, option.Name, option.Placeholder, fallback, option.Help)
}
