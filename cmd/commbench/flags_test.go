package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"commbench/cmd/commbench/guide"
	"commbench/kernels/catalog"
)

func TestCommandsFollowTheCatalog(t *testing.T) {
	for _, kernel := range catalog.All {
		for _, path := range [][]string{{kernel.Name}, {"compare", kernel.Name}} {
			command, _, _ := rootCommand().Find(path)
			hasCommand := command.Name() == kernel.Name
			if hasCommand == kernel.Hidden {
				t.Errorf("%v: having a command is %v, though Hidden is %v", path, hasCommand, kernel.Hidden)
			}
			if hasCommand {
				checkKernelFlags(t, command, kernel)
			}
		}
	}
}

func checkKernelFlags(t *testing.T, command *cobra.Command, kernel *catalog.Kernel) {
	t.Helper()
	hasSizes := command.Flags().Lookup("sizes") != nil
	if hasSizes != kernel.TakesSizes() {
		t.Errorf("%s: having --sizes is %v, against its declaration", command.CommandPath(), hasSizes)
	}
	for _, option := range kernel.Options {
		if option.Value != nil && command.Flags().Lookup(option.Name) == nil {
			t.Errorf("%s lacks --%s", command.CommandPath(), option.Name)
		}
	}
}

func TestAChoiceReachesTheSettings(t *testing.T) {
	for _, kernel := range catalog.All {
		for _, option := range kernel.Options {
			if choice, isChoice := option.Value.(catalog.Choice); isChoice {
				checkChoices(t, kernel, option.Name, choice)
			}
		}
	}
}

func checkChoices(t *testing.T, kernel *catalog.Kernel, name string, choice catalog.Choice) {
	t.Helper()
	for _, word := range choice.Choices {
		got := newKernelFlags(kernel)
		if err := got.command(false).Flags().Set(name, strings.ToUpper(word)); err != nil {
			t.Errorf("%s --%s %s: %v", kernel.Name, name, word, err)
		}
		want := kernel.Defaults()
		choice.Set(&want, word)
		if !reflect.DeepEqual(got.settings.Variants(), want.Variants()) {
			t.Errorf("%s --%s %s: got %+v, want %+v", kernel.Name, name, word, got.settings, want)
		}
	}
	if newKernelFlags(kernel).command(false).Flags().Set(name, "no-such-choice") == nil {
		t.Errorf("%s --%s takes a word that is no choice", kernel.Name, name)
	}
}

func TestEveryCommandHasAnExampleAndItsFlagsHaveSentences(t *testing.T) {
	commands := []*cobra.Command{rootCommand()}
	for len(commands) > 0 {
		command := commands[0]
		commands = append(commands[1:], command.Commands()...)
		if command.Hidden {
			continue
		}
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example of itself", command.CommandPath())
		}
		command.Flags().VisitAll(func(f *pflag.Flag) {
			if f.Usage == "" || f.Usage != guide.Sentence(f.Usage) {
				t.Errorf("%s --%s: %q is not a sentence", command.CommandPath(), f.Name, f.Usage)
			}
		})
	}
}

func TestAListKeepsItsOrderAndCountsEachValueOnce(t *testing.T) {
	parse := listOf(between(2, 16))
	if got, err := parse("8, 2,8,16"); err != nil || !slices.Equal(got, []int{8, 2, 16}) {
		t.Errorf("got %v and the error %v, want [8 2 16]", got, err)
	}
	for _, text := range []string{"", "1", "17", "2,,4", "2.5", "99999999999999999999"} {
		if got, err := parse(text); err == nil {
			t.Errorf("%q was read as %v, want an error", text, got)
		}
	}
}
