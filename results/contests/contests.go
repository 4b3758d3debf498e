// Package contests holds what a run of tune records beside its measurements: its contests, and each launch's rules.
package contests

import "slices"

// A Variable is one of a library's control variables, as MPI_T describes it.
type Variable struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	Description string `json:"description,omitempty"`
	// Choices has the names of the values, by number, if the variable is an enumeration.
	Choices map[int]string `json:"choices,omitempty"`
}

// Tuning is what a run of tune set out to try.
type Tuning struct {
	Contests []Contest `json:"contests"`
	// Looks are the numbers of launches a side after which a confirmation could stop.
	Looks []int `json:"looks"`
	// Folder is where the settings are written, if anywhere.
	Folder string `json:"folder,omitempty"`
	// Application is the shape on which the user's own program is timed, if it is.
	Application Shape `json:"application,omitzero"`
	// Untested says what could not be tried, and why.
	Untested []string `json:"untested,omitempty"`
}

// A Shape is a number of ranks, with the number on each host. That number is a mean, rounded up.
type Shape struct {
	Ranks int `json:"ranks,omitempty"`
	PPN   int `json:"ppn,omitempty"`
}

// A Scope is what a library makes one choice for, at each size.
type Scope struct {
	Kernel string `json:"kernel"`
	// EagerLimit names the variable that is chosen. It is empty where the choice is the kernel's algorithm.
	EagerLimit string `json:"eager_limit,omitempty"`
	// Shape has a zero for each number that the library's settings cannot depend on.
	Shape
}

// A Contest is the candidates for one scope, and where they are measured.
type Contest struct {
	Scope
	// Candidates are the names of algorithms, or eager limits in bytes.
	Candidates []string `json:"candidates"`
	// Reordering has those of them that are right only for operations that commute.
	Reordering []string `json:"reordering,omitempty"`
	// BySize says that each size can have a winner of its own.
	BySize bool `json:"by_size,omitempty"`
	// DefaultLimit is the library's own eager limit, or 0 if that is not known.
	DefaultLimit int64   `json:"default_limit,omitempty"`
	Shapes       []Shape `json:"shapes"`
	// Sizes are in rising order.
	Sizes []int64 `json:"sizes"`
}

// InvalidChoice is a choice that no library has. A launch that survives it was not steered by the setting.
const InvalidChoice = "invalid"

// NoEnd stands in the To of a rule that holds for all sizes.
const NoEnd = -1

// A Rule makes a choice for a range of sizes.
type Rule struct {
	Scope
	Choice string `json:"choice"`
	From   int64  `json:"from"`
	To     int64  `json:"to"`
}

// A Stage says why a launch of tune was made.
type Stage string

// The stages, in their order.
const (
	StageProof        Stage = "proof"
	StageRace         Stage = "race"
	StageConfirmation Stage = "confirmation"
	StageApplication  Stage = "application"
)

// A Trial is the first record of each launch of tune.
type Trial struct {
	Stage Stage `json:"stage"`
	// Attempt counts the confirmations, since a set of rules may have to be cut down and confirmed again.
	Attempt int `json:"attempt,omitempty"`
	// Round counts from 1. A round launches the default and its rivals side by side.
	Round int   `json:"round,omitempty"`
	Shape Shape `json:"shape"`
	// Rules is empty in a launch of the library's defaults.
	Rules []Rule `json:"rules,omitempty"`
}

// HasRules reports whether a launch tries some rules, and not the defaults. The trial may be nil.
func (t *Trial) HasRules() bool { return t != nil && len(t.Rules) > 0 }

// Contest returns the contest of a scope, or nil.
func (t *Tuning) Contest(scope Scope) *Contest {
	i := slices.IndexFunc(t.Contests, func(contest Contest) bool { return contest.Scope == scope })
	if i < 0 {
		return nil
	}
	return &t.Contests[i]
}

// Valid reports whether there is a tuning, and all its contests measure something.
func (t *Tuning) Valid() bool {
	isEmpty := func(contest Contest) bool { return len(contest.Shapes) == 0 || len(contest.Sizes) == 0 }
	return t != nil && len(t.Looks) > 0 && !slices.ContainsFunc(t.Contests, isEmpty)
}

// Admits reports whether all of a trial's rules belong to contests of the run.
func (t *Tuning) Admits(trial *Trial) bool {
	return t != nil && !slices.ContainsFunc(trial.Rules, func(rule Rule) bool { return t.Contest(rule.Scope) == nil })
}
