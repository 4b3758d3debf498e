package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"commbench/harness/output"
	"commbench/results/render"
)

// addOutputFlags adds the flags that save a result, and those that show it.
func addOutputFlags(command *cobra.Command, out *output.Output) {
	addFlag(command, &out.ResultPath, parseResultPath, flag{
		name: "output", shorthand: "o", placeholder: "file",
		help: "Save the measurements in this file, such as run.jsonl. " +
			"'commbench report' and 'commbench compare' read it.",
	})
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
	addFormatFlag(command, out)
	addFlag(command, &out.PlotPath, parsePlotPath, flag{
		name: "plot", placeholder: "file",
		help: "Save a figure in this file, whose name ends in .svg or .png.",
	})
	command.Flags().BoolVar(&out.Force, "force", false, "Replace files that exist already.")
}

func addFormatFlag(command *cobra.Command, out *output.Output) {
	out.To = os.Stdout
	addFlag(command, &out.Format, render.Find, flag{
		name: "format", placeholder: "format", byDefault: "table",
		help: "Print the report in one of these formats: " + strings.Join(render.Names(), ", ") + ".",
	})
	formats := cobra.FixedCompletions(render.Names(), cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", formats) // It fails only for a flag that does not exist.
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

// reportEndings has the format that a user wants who gives a file's name that ending.
var reportEndings = map[string]string{".html": "html", ".csv": "csv", ".md": "markdown"}

// parseResultPath refuses the name of a report, which the file would not be.
func parseResultPath(path string) (string, error) {
	if format, isReport := reportEndings[strings.ToLower(filepath.Ext(path))]; isReport {
		return "", fmt.Errorf("-o saves the measurements, and not a report. Write -o run.jsonl, "+
			"and afterwards: commbench report run.jsonl --format %s >%s", format, path)
	}
	return path, nil
}

func parsePlotPath(path string) (string, error) {
	if !slices.Contains(render.PlotFormats, output.PlotFormat(path)) {
		return "", errors.New("the name must end in .svg or .png")
	}
	return path, nil
}
