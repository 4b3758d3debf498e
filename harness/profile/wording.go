package profile

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"commbench/results/words"
)

const (
	hiddenProgram = "a launcher's arguments did not show where its program is, " +
		"and its ranks did not inherit the counter"
	stillRunning = "the command had not ended"
)

// describeGaps says why a profile is partial. It returns "" for one that is whole.
func describeGaps(found gaps) string {
	var reasons []string
	blame := func(ranks []int, what string) {
		if len(ranks) > 0 {
			reasons = append(reasons, words.NameRanks(ranks, nil)+" "+what)
		}
	}

	if found.unseenSpawn {
		reasons = append(reasons, "the processes that it spawned never reported")
	}
	blame(found.unreported, "never reported, because the counter was not loaded or could not connect to this host")
	blame(found.byState[aborted], "called MPI_Abort")
	blame(found.byState[exited], "left without MPI_Finalize")
	blame(found.byState[outOfMemory], "ran out of memory")
	blame(found.byState[running], "had not finished, and may have sent more after last reporting")
	if found.unseenLaunch {
		reasons = append(reasons, hiddenProgram)
	}
	if found.syncLeftOff {
		reasons = append(reasons, "--sync was left off, since not every rank was proved to have the counter")
	}
	return strings.Join(reasons, "; ")
}

// explainStartFailure rewords the errors whose usual text would mislead.
func explainStartFailure(program string, err error) error {
	switch {
	case errors.Is(err, unix.ENOENT):
		return fmt.Errorf("%s is there, but its interpreter is not: "+
			"check its #! line, and that its lines end without a carriage return", program)
	case errors.Is(err, unix.ENOEXEC):
		return fmt.Errorf("%s is not a program that this machine can run: "+
			"a script needs a first line such as #!/bin/sh", program)
	}
	return err
}

// explainNoRanks gives the likeliest reason why no rank reported.
func explainNoRanks(exitCode int, unknownLibrary string, hadUnwrappedLaunch bool) error {
	var reason string
	switch {
	case unknownLibrary != "":
		reason = unknownLibrary + " has an ABI that the counter does not know"
	case exitCode != 0:
		reason = fmt.Sprintf("the command ended with status %d before any rank got through MPI_Init", exitCode)
	case hadUnwrappedLaunch:
		reason = hiddenProgram + ". Name the program on the launcher's command line, with its options as --name=value"
	default:
		reason = "the command never called MPI_Init through a shared library " +
			"(is it an MPI program, and linked dynamically?), " +
			"or its ranks could not open a TCP connection back to this host"
	}
	return errors.New("no MPI rank was seen, so nothing was counted: " + reason)
}
