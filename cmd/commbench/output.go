package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"commbench/harness/launch"
	"commbench/harness/redact"
	"commbench/results"
	"commbench/results/render"
	"commbench/results/report"
)

// An output says how a report is shown, and where the records are saved.
type output struct {
	format     render.Format
	plot, file string
	force      bool
	labels     map[string]string
	// to is where the report goes.
	to *os.File
}

func (o *output) bindShowing(command *cobra.Command) {
	o.to = os.Stdout
	flag(command.Flags(), &o.format, render.Find, "format", "format", "table", strings.Join(render.Names(), ", "))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(render.Names(), cobra.ShellCompDirectiveNoFileComp))
	flag(command.Flags(), &o.plot, func(path string) (string, error) {
		if !slices.Contains(render.PlotFormats, plotFormat(path)) {
			return "", errors.New("the name must end in .svg or .png")
		}
		return path, nil
	}, "plot", "file", "", "save a figure, as .svg or .png")
	command.Flags().BoolVar(&o.force, "force", false, "replace existing files")
}

func (o *output) bind(command *cobra.Command) {
	command.Flags().StringVarP(&o.file, "output", "o", "", "save the result in this `file`, for 'commbench report' and 'compare'")
	o.labels = map[string]string{}
	flag(command.Flags(), &o.labels, func(text string) (map[string]string, error) {
		name, value, found := strings.Cut(text, "=")
		if _, taken := o.labels[name]; !found || name == "" || taken {
			return nil, errors.New("write it as NAME=VALUE, with each name once")
		}
		o.labels[name] = value
		return o.labels, nil
	}, "label", "name=value", "", "a label to keep with the result (repeatable)")
	o.bindShowing(command)
}

func plotFormat(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// check refuses, before any time is spent, what could not be shown at the end.
func (o *output) check(kind results.Kind) error {
	if o.format.Name == "osu" && kind != results.KindCurves {
		return render.ErrNoOSU
	}
	if o.plot == "" {
		return nil
	}
	if plot, _ := filepath.Abs(o.plot); o.file != "" {
		if saved, _ := filepath.Abs(o.file); saved == plot {
			return errors.New("-o and --plot name the same file")
		}
	}
	file, err := results.Create(o.plot, o.force)
	if err != nil {
		return err
	}
	return file.Close()
}

// open returns the result file, or nil if none was asked for.
func (o *output) open(kind results.Kind) (*results.Writer, error) {
	if err := o.check(kind); err != nil || o.file == "" {
		return nil, err
	}
	return results.Create(o.file, o.force)
}

// newHeader describes this run, whose arguments may end in an application's command.
func (o *output) newHeader(kind results.Kind, application ...string) results.Header {
	command := append([]string{"commbench"}, redact.Command(os.Args[1:], len(application))...)
	labels := map[string]string{}
	for name, value := range o.labels {
		labels[name] = redact.Label(name, value)
	}
	return results.Header{Version: version(), Kind: kind, Command: command, Labels: labels}
}

// width is a terminal's, or 0. A rank's terminal is only its launcher's stand-in for a pipe.
func width(file *os.File) int {
	columns, _, err := term.GetSize(int(file.Fd()))
	if err != nil || launch.Placed() != nil {
		return 0
	}
	return cmp.Or(columns, 80)
}

// show prints a report, and returns its outcome as an error.
func (o *output) show(r *report.Report) error {
	// A reader that has had enough, as head has, changes neither the outcome nor the figure.
	if err := o.format.Write(o.to, r, width(o.to)); err != nil && !errors.Is(err, syscall.EPIPE) {
		return unfinished(fmt.Errorf("cannot write the report: %w", err))
	}
	// What broke a run must reach the person even when the report goes to a file.
	if o.to != os.Stderr {
		render.Findings(os.Stderr, slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool {
			broke := r.Verdict == "" && (f.Severity == report.SeverityFail || f.Kind == report.Unfinished) && width(o.to) <= 0
			return f.Severity == report.SeverityInfo || o.format.HasFindings && !broke
		}), width(os.Stderr))
	}
	if o.plot != "" {
		var figure bytes.Buffer
		err := render.Plot(&figure, r, plotFormat(o.plot))
		if err == nil {
			err = os.WriteFile(o.plot, figure.Bytes(), 0o666)
		}
		if err != nil {
			return unfinished(fmt.Errorf("cannot save the figure: %w", err))
		}
	}
	switch report.Outcome(r) {
	case report.Fail:
		return exit{code: exitFailed}
	case report.Incomplete:
		return exit{code: exitUnfinished}
	}
	return nil
}
