// Package exit turns errors into commbench's exit codes.
package exit

import (
	"errors"
	"fmt"
	"os"

	"commbench/harness/launch"
)

// The exit codes besides 0. Users' scripts rely on them.
const (
	// Failed says that a check failed: an acceptance, a gate, or data that arrived wrong.
	Failed = 1
	// BadUsage says that the flags or an input file are wrong. It is the code of every error that has no other.
	BadUsage = 2
	// Unfinished says that commbench could not run, finish or decide.
	Unfinished = 3
)

// An Error asks for an exit code.
type Error struct {
	Code int
	// Cause is printed before the process ends. It is nil if the report has said everything already.
	Cause error
}

// Error returns the message of the cause.
func (e Error) Error() string {
	if e.Cause == nil {
		return fmt.Sprintf("exit code %d", e.Code)
	}
	return e.Cause.Error()
}

// AsUnfinished gives an error the code Unfinished. It leaves nil as it is.
func AsUnfinished(err error) error {
	if err == nil {
		return nil
	}
	return Error{Code: Unfinished, Cause: err}
}

// Of returns the code and the cause that an error stands for. Nil stands for the code 0.
func Of(err error) Error {
	if err == nil {
		return Error{}
	}
	if coded, found := errors.AsType[Error](err); found {
		return coded
	}
	return Error{Code: BadUsage, Cause: err}
}

// Now prints the error's cause on standard error, and ends the process with the error's code.
func Now(err error) {
	ending := Of(err)
	if ending.isPrintedBy(launch.Placed()) {
		fmt.Fprintln(os.Stderr, "commbench:", ending.Cause)
	}
	os.Exit(ending.Code)
}

// isPrintedBy reports whether a process prints the cause. The placement is nil unless the process is a rank.
func (e Error) isPrintedBy(placed *launch.Placement) bool {
	if e.Cause == nil {
		return false
	}
	// Every rank meets the same mistake in the flags, so the first rank speaks for them all.
	isLaterRank := placed != nil && placed.Rank != 0
	return e.Code != BadUsage || !isLaterRank
}
