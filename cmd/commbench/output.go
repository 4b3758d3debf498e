package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"commbench/harness/output"
	"commbench/results/render"
)

// addOutputFlags adds the flags that save a result, and those that show it.
func addOutputFlags(command *cobra.Command, out *output.Output) {
	command.Flags().StringVarP(&out.ResultPath, "output", "o", "",
		"Save the result in this `file`. 'commbench report' and 'commbench compare' read it.")
	out.Labels = map[string]string{}
	label := flag{
		name: "label", placeholder: "NAME=VALUE",
		help: "Keep this label with the result. You can repeat this flag.",
	}
	addFlagFunc(command, label, func(text string) error { return addLabel(out.Labels, text) })
	addShowFlags(command, out)
}

// addShowFlags adds the flags that say how a report is shown.
func addShowFlags(command *cobra.Command, out *output.Output) {
	out.To = os.Stdout
	addFlag(command, &out.Format, render.Find, flag{
		name: "format", placeholder: "format", byDefault: "table",
		help: "Print the report in one of these formats: " + strings.Join(render.Names(), ", ") + ".",
	})
	formats := cobra.FixedCompletions(render.Names(), cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", formats) // It fails only for a flag that does not exist.
	addFlag(command, &out.PlotPath, parsePlotPath, flag{
		name: "plot", placeholder: "file",
		help: "Save a figure in this file, whose name ends in .svg or .png.",
	})
	command.Flags().BoolVar(&out.Force, "force", false, "Replace files that exist already.")
}

func addLabel(labels map[string]string, text string) error {
	name, value, hasValue := strings.Cut(text, "=")
	_, isTaken := labels[name]
	if !hasValue || name == "" || isTaken {
		return errors.New("write it as NAME=VALUE, and give each name once")
	}
	labels[name] = value
	return nil
}

func parsePlotPath(path string) (string, error) {
	if !slices.Contains(render.PlotFormats, output.PlotFormat(path)) {
		return "", errors.New("the name must end in .svg or .png")
	}
	return path, nil
}
