package exit

import (
	"errors"
	"fmt"
	"testing"

	"commbench/harness/launch"
)

var errCause = errors.New("the cause")

func TestCodesOfErrors(t *testing.T) {
	cases := []struct {
		err  error
		want Error
	}{
		{err: nil, want: Error{}},
		{err: AsUnfinished(nil), want: Error{}},
		{err: errCause, want: Error{Code: 2, Cause: errCause}},
		{err: AsUnfinished(errCause), want: Error{Code: 3, Cause: errCause}},
		{err: fmt.Errorf("wrapped: %w", Error{Code: Failed}), want: Error{Code: 1}},
		// A profile passes on its application's code, whatever that is.
		{err: Error{Code: 0}, want: Error{}},
		{err: Error{Code: 7, Cause: errCause}, want: Error{Code: 7, Cause: errCause}},
	}
	for _, c := range cases {
		if got := Of(c.err); got != c.want {
			t.Errorf("%v: got %#v, want %#v", c.err, got, c.want)
		}
	}
}

func TestOnlyTheFirstRankPrintsBadUsage(t *testing.T) {
	first := &launch.Placement{Rank: 0}
	later := &launch.Placement{Rank: 1}
	cases := []struct {
		ending Error
		placed *launch.Placement
		want   bool
	}{
		{ending: Of(errCause), want: true},
		{ending: Of(errCause), placed: first, want: true},
		{ending: Of(errCause), placed: later, want: false},
		{ending: Of(AsUnfinished(errCause)), placed: later, want: true},
		{ending: Error{Code: Failed}, want: false},
	}
	for _, c := range cases {
		if got := c.ending.isPrintedBy(c.placed); got != c.want {
			t.Errorf("%#v on %+v: got %v, want %v", c.ending, c.placed, got, c.want)
		}
	}
}
