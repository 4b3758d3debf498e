package guide

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"commbench/harness/exit"
)

// habits has our flag for each of those that people know from launchers and from OSU.
var habits = map[string]string{
	"-np": "ranks", "-ppn": "ppn", "-m": "sizes",
	"-H": "hosts", "-host": "hosts", "-hosts": "hosts",
	"-f": "hostfile", "-hostfile": "hostfile", "-machinefile": "hostfile",
	"-x": "env", "-env": "env", "-genv": "env",
}

// ShortProfileExample shows where the parts of that command go.
const ShortProfileExample = "commbench profile -- mpiexec -n 4 ./app"

const forTheLauncher = "give that to your own launcher, as in: " + ShortProfileExample

// misplaced has advice for the flags that most other commands have, by command and flag.
var misplaced = map[string]string{
	"profile -n":      forTheLauncher,
	"profile -np":     forTheLauncher,
	"profile --ranks": forTheLauncher,
	"profile --hosts": forTheLauncher,
	"profile --mpi":   forTheLauncher,
	"report -o":       "the report goes to standard output, so write --format html >report.html",
}

// Install gives every command our help, and has it say what to write in place of a flag that it does not have.
func Install(root *cobra.Command) {
	root.SetFlagErrorFunc(explainFlagError)
	cobra.EnableTraverseRunHooks = true
	root.PersistentPreRunE = checkExclusions
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		// A flag such as -hosts reads as -h, with more letters after it.
		for _, arg := range args {
			if strings.HasPrefix(arg, "-h") && habits[arg] != "" {
				exit.Now(noSuchFlag(command, arg, habits[arg]))
			}
		}
		printHelp(command, args)
	})
}

func explainFlagError(command *cobra.Command, err error) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
	switch {
	case isUnknown && unknown.GetSpecifiedShortnames() != "":
		typed := argumentEndingIn(unknown.GetSpecifiedShortnames())
		err = noSuchFlag(command, typed, habits[typed])
	case isUnknown:
		err = noSuchFlag(command, "--"+unknown.GetSpecifiedName(), flagLike(command, unknown.GetSpecifiedName()))
	case isInvalid && invalid.GetFlag().Shorthand == "n" && invalid.GetValue() == "p":
		err = noSuchFlag(command, "-np", habits["-np"])
	}
	return fmt.Errorf("%w\nSee '%s --help'", err, command.CommandPath())
}

// argumentEndingIn returns the whole of a flag such as -hosts, of which pflag names only the letters that it has left.
func argumentEndingIn(letters string) string {
	for _, arg := range os.Args {
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, letters) {
			return arg
		}
	}
	return "-" + letters
}

// flagLike returns the name of the command's first flag that begins with a name, such as sizes for size.
func flagLike(command *cobra.Command, name string) (found string) {
	command.Flags().VisitAll(func(f *pflag.Flag) {
		if found == "" && strings.HasPrefix(f.Name, strings.ToLower(name)) {
			found = f.Name
		}
	})
	return found
}

// noSuchFlag suggests the flag of that name, if the command has it.
func noSuchFlag(command *cobra.Command, typed, name string) error {
	if advice := misplaced[command.Name()+" "+typed]; advice != "" {
		return fmt.Errorf("unknown flag %s: %s", typed, advice)
	}
	if command.Flags().Lookup(name) == nil {
		return fmt.Errorf("unknown flag %s", typed)
	}
	return fmt.Errorf("unknown flag %s: write --%s in its place", typed, name)
}

// NoArguments refuses a word that is not a flag. Most often the word is part of a list that has spaces in it.
func NoArguments(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	const advice = "Write a list with commas and no spaces, as in --hosts a,b"
	return fmt.Errorf("%s takes only flags, and %q is not one. %s", command.Name(), args[0], advice)
}

// excludes is the annotation of a flag that lists the flags with which it does not go.
const excludes = "excludes"

// RefuseTogether has a command refuse two flags at once. The message of cobra's own check is hard to read.
func RefuseTogether(command *cobra.Command, first, second string) {
	// It fails only for a flag that does not exist.
	_ = command.Flags().SetAnnotation(first, excludes, []string{second})
}

func checkExclusions(command *cobra.Command, _ []string) (err error) {
	command.Flags().Visit(func(given *pflag.Flag) {
		for _, other := range given.Annotations[excludes] {
			if command.Flags().Changed(other) {
				err = fmt.Errorf("--%s and --%s do not go together: leave one of them out", given.Name, other)
			}
		}
	})
	return err
}
