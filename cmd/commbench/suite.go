package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"commbench/cmd/commbench/guide"
	"commbench/harness/conduct"
	"commbench/harness/curves/sweep"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/workload"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	suiteHelp = `Measure every kernel in its usual forms, and sum them up on one screen.

Kernels share a launch where they can. What the library lacks is skipped and listed. After a kernel
has crashed or hung, the rest go on in a new launch, and the exit code is 3.

A flag such as --mode applies to the kernels that have it, and leaves the others as they are.`

	suiteExample = `  # Measure everything between two hosts, and save the curves.
  commbench suite --hosts node01,node02 -o suite.jsonl

  # Measure three kernels, each in all its forms.
  commbench suite --only pingpong,put,allreduce -n 8`

	// A comparison of the whole suite has about 100 curves, so each takes only every fourth size.
	comparedSuiteSizeFactor = "*16"
)

// suiteFlags is the benchmark of many kernels.
type suiteFlags struct {
	// only has the chosen kernels' names. It is empty if all are chosen.
	only []string
	// defaultFormsOnly leaves out the further forms that the suite has of each kernel.
	defaultFormsOnly bool
	// sizeFactor thins each kernel's own sizes, which are used unless the sweep has some.
	sizeFactor string
	sweep      sweep.Plan
	// options has the text of each of the kernels' options that was given.
	options map[string]string
}

func (s *suiteFlags) command(compared bool) *cobra.Command {
	command := &cobra.Command{
		Use:     "suite",
		Short:   "measure every kernel, and sum them up on one screen",
		Long:    suiteHelp,
		Example: suiteExample,
		Args:    guide.NoArguments,
	}
	only := flag{
		name: "only", placeholder: "list",
		help: "Measure only these kernels, such as pingpong,put,allreduce.",
	}
	addFlagFunc(command, only, s.choose)
	s.addFlags(command, compared)
	if compared {
		s.sizeFactor = comparedSuiteSizeFactor
	}
	return command
}

// addFlags adds the flags that say how the chosen kernels are measured.
func (s *suiteFlags) addFlags(command *cobra.Command, compared bool) {
	s.sweep = sweep.Plan{Compared: compared, Soak: plan.Soak{Elapsed: conduct.Elapsed}}
	if compared {
		s.sweep.Budget = comparedBudget
	}
	addFlag(command, &s.sweep.Sizes, notation.Sizes, flag{
		name: "sizes", placeholder: "list",
		help: "Measure these message sizes, such as 8,40K or 1K..4M. By default each kernel has its own.",
	})
	addFlag(command, &s.sweep.Reps, between(1, mostReps), flag{
		name: "reps", placeholder: "n",
		help: "Time exactly this many repetitions of each size.",
	})
	s.options = map[string]string{}
	for _, kernel := range catalog.All {
		for _, option := range kernel.Options {
			makesForms := option.Value != nil && (option.Shape != nil || option.InSuite != nil)
			if makesForms && command.Flags().Lookup(option.Name) == nil {
				s.addOptionFlag(command, option)
			}
		}
	}
}

// addOptionFlag adds the flag of an option that several kernels may have. The first of them checks its text.
func (s *suiteFlags) addOptionFlag(command *cobra.Command, option catalog.Option) {
	f := flag{name: option.Name, placeholder: option.Placeholder, help: guide.Sentence(option.Help)}
	addFlagFunc(command, f, func(text string) error {
		s.options[option.Name] = text
		return setOption(option, text, &catalog.Settings{})
	})
}

// setOption reads an option's text as the kernel's own command would.
func setOption(option catalog.Option, text string, settings *catalog.Settings) error {
	var scratch cobra.Command
	addOptionFlag(&scratch, option, settings)
	return scratch.Flags().Lookup(option.Name).Value.Set(text)
}

// choose adds a list of kernels to those that are chosen.
func (s *suiteFlags) choose(list string) error {
	names, err := listOf(parseKernelName)(list)
	s.only = append(s.only, names...)
	return err
}

func parseKernelName(text string) (string, error) {
	var names []string
	for _, form := range catalog.Suite() {
		names = append(names, form.Kernel)
	}
	name, err := oneOf(slices.Compact(names)...)(text)
	if err != nil {
		return "", fmt.Errorf("there is no kernel %q: %w", text, err)
	}
	return name, nil
}

func (s *suiteFlags) workload(placement plan.Placement, launches int) (workload.Workload, error) {
	forms, err := s.forms()
	if err != nil {
		return workload.Workload{}, err
	}
	var sweeps []sweep.Plan
	for _, form := range forms {
		p := s.sweep
		p.Launches = launches
		p.Variants = []results.Variant{form}
		if kernel := catalog.Of(form); p.Sizes == nil && kernel.TakesSizes() {
			p.Sizes, err = notation.Sizes(kernel.Sizes + s.sizeFactor)
			if err != nil {
				return workload.Workload{}, err
			}
		}
		sweeps = append(sweeps, p)
	}
	return workload.Suite(sweeps, placement)
}

// forms lists what is to be measured. A form of the suite's own choosing is left out if it does not go with the
// user's options. It is an error if that leaves nothing of a kernel.
func (s *suiteFlags) forms() (forms []results.Variant, _ error) {
	for _, usual := range catalog.Suite() {
		isChosen := s.only == nil || slices.Contains(s.only, usual.Kernel)
		if !isChosen || s.defaultFormsOnly && usual.Options != "" {
			continue
		}
		shaped, err := s.withOptions(usual)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", usual.Kernel, err)
		}
		for _, form := range shaped {
			if !slices.Contains(forms, form) {
				forms = append(forms, form)
			}
		}
	}
	return forms, nil
}

// withOptions returns the forms that the user's options make of one of the suite's.
func (s *suiteFlags) withOptions(usual results.Variant) (forms []results.Variant, _ error) {
	settings := catalog.Settings{Variant: usual}
	for _, option := range catalog.Of(usual).Options {
		text, isGiven := s.options[option.Name]
		if !isGiven {
			continue
		}
		if err := setOption(option, text, &settings); err != nil {
			return nil, fmt.Errorf("--%s %s: %w", option.Name, text, err)
		}
	}
	conflict := ""
	for _, form := range settings.Variants() {
		conflict = cmp.Or(conflict, catalog.Of(form).Conflict)
		if catalog.Of(form).Conflict == "" {
			forms = append(forms, form)
		}
	}
	if forms == nil && usual.Options == "" {
		return nil, errors.New(conflict)
	}
	return forms, nil
}

// kernelListName is the hidden command under compare that takes a list of kernels.
const kernelListName = "kernels"

// kernelListFlags is the benchmark of the kernels that are named as arguments, each as its own command measures it.
type kernelListFlags struct{ suiteFlags }

func (k *kernelListFlags) command(compared bool) *cobra.Command {
	command := &cobra.Command{
		Use:    kernelListName + " KERNEL...",
		Short:  "measure a list of kernels",
		Hidden: true,
		Args: cobra.MatchAll(cobra.MinimumNArgs(1), func(_ *cobra.Command, args []string) error {
			return k.choose(strings.Join(kernelWords(args), ","))
		}),
	}
	k.addFlags(command, compared)
	k.defaultFormsOnly = true
	k.sizeFactor = comparedSizeFactor
	return command
}

// kernelWords splits arguments at their commas too.
func kernelWords(args []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(args, " "), ",", " "))
}
