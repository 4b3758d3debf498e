// Package guide prints the help of the commands, and says what to write in place of a mistake.
package guide

import (
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"
)

// HelpColumns is the width at which the help of flags is wrapped. The other text is wrapped by hand, to the same width.
const HelpColumns = 100

// printHelp prints a command's task and its examples first, since most readers need no more.
// The task is the first paragraph of the command's long help.
func printHelp(command *cobra.Command, _ []string) {
	task, details, _ := strings.Cut(strings.TrimSpace(command.Long), "\n\n")
	if task == "" {
		task = Sentence(command.Short)
	}
	parts := []string{task, section("Examples:", command.Example), details, section("Usage:", usageLine(command))}
	for _, group := range command.Groups() {
		list := commandList
		if command.HasParent() {
			// The root's help has already said what each benchmark is.
			list = commandNames
		}
		parts = append(parts, section(group.Title, list(command, group.ID)))
	}
	parts = append(parts, section("Other commands:", commandList(command, "")))
	parts = append(parts, section("Flags:", flagList(command)))
	if command.HasAvailableSubCommands() {
		parts = append(parts, "For the help of one command, run '"+command.CommandPath()+" COMMAND --help'.")
	}

	var paragraphs []string
	for _, part := range parts {
		if part != "" {
			paragraphs = append(paragraphs, strings.TrimRight(part, "\n"))
		}
	}
	fmt.Fprintln(command.OutOrStdout(), strings.Join(paragraphs, "\n\n"))
}

// section puts a title above a body. A section without a body is left out.
func section(title, body string) string {
	if body == "" {
		return ""
	}
	return title + "\n" + body
}

func usageLine(command *cobra.Command) string {
	if !command.Runnable() {
		return "  " + command.CommandPath() + " COMMAND [flags]"
	}
	return "  " + command.UseLine()
}

// commandList has a line for each command of one group.
func commandList(parent *cobra.Command, groupID string) string {
	var lines strings.Builder
	for _, command := range parent.Commands() {
		if command.GroupID == groupID && !command.Hidden {
			fmt.Fprintf(&lines, "  %-*s  %s\n", command.NamePadding(), command.Name(), Sentence(command.Short))
		}
	}
	return lines.String()
}

// commandNames has only the names of one group's commands.
func commandNames(parent *cobra.Command, groupID string) string {
	const indent = "  "
	var names []string
	for _, command := range parent.Commands() {
		if command.GroupID == groupID {
			names = append(names, command.Name())
		}
	}
	var lines strings.Builder
	for line := range strings.Lines(text.WrapSoft(strings.Join(names, ", "), HelpColumns-len(indent))) {
		fmt.Fprintln(&lines, indent+strings.TrimSpace(line))
	}
	return lines.String()
}

// flagList has the help of each flag. pflag prints the values that a switch may take, which nobody needs to type.
func flagList(command *cobra.Command) string {
	const switchValues = "[=true|false]"
	list := command.LocalFlags().FlagUsagesWrapped(HelpColumns)
	return strings.ReplaceAll(list, switchValues, strings.Repeat(" ", len(switchValues)))
}

// Sentence gives a phrase, such as a kernel's summary, a capital letter and a full stop.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	return strings.ToUpper(phrase[:1]) + strings.TrimSuffix(phrase[1:], ".") + "."
}
