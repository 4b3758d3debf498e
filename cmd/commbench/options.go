package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/kernels/catalog"
)

// addOptionFlag makes a flag of an option that a kernel declares.
func addOptionFlag(command *cobra.Command, option catalog.Option, settings *catalog.Settings) {
	f := flag{name: option.Name, placeholder: option.Placeholder, help: guide.Sentence(option.Help)}
	switch value := option.Value.(type) {
	case catalog.Switch:
		command.Flags().BoolFunc(f.name, f.help, setter(settings, strconv.ParseBool, value.Set))
	case catalog.Number:
		addFlagFunc(command, f, setter(settings, between(value.Least, value.Most), value.Set))
	case catalog.Duration:
		addFlagFunc(command, f, setter(settings, atLeast(0), value.Set))
	case catalog.Choice:
		f.byDefault = value.Default
		addFlagFunc(command, f, setter(settings, oneOf(value.Choices...), value.Set))
	case catalog.ChoiceList:
		f.byDefault = value.Default
		addFlagFunc(command, f, setter(settings, listOf(oneOf(value.Choices...)), value.Set))
	}
}

// setter returns a function that parses an option's text and applies the value to the settings.
func setter[T any](settings *catalog.Settings, parse parser[T], set func(*catalog.Settings, T)) func(string) error {
	return func(text string) error {
		value, err := parse(text)
		if err != nil {
			return err
		}
		set(settings, value)
		return nil
	}
}
