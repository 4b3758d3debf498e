package main

import (
	"testing"

	"commbench/results"
)

// A saved run that has missed its contract must not pass because it is held to a baseline too.
func TestCriteriaReplaceOnlyWhatIsGiven(t *testing.T) {
	type limits = results.Limits
	saved := limits{MinMBPerS: 100, MaxLatencyUs: 3, TypicalMBPerS: 90}
	earlier := baseline{figures: &results.Baseline{}, limits: limits{TypicalMBPerS: 50}}
	for given, want := range map[criteria]limits{
		{}:                              saved,
		{direct: limits{MinMBPerS: 10}}: {MinMBPerS: 10, MaxLatencyUs: 3, TypicalMBPerS: 90},
		{spec: limits{MinMBPerS: 10}}:   {MinMBPerS: 10, TypicalMBPerS: 90},
		{baseline: earlier}:             {MinMBPerS: 100, MaxLatencyUs: 3, TypicalMBPerS: 50},
	} {
		acceptance := results.Acceptance{Limits: saved, Baseline: &results.Baseline{}}
		given.applyTo(&acceptance)
		if acceptance.Limits != want || acceptance.Baseline == nil {
			t.Errorf("%+v: got %+v, want %+v", given, acceptance.Limits, want)
		}
	}
}
