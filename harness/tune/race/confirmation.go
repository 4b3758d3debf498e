package race

import (
	"slices"

	"commbench/results"
	"commbench/results/contests"
)

// A Confirmed rule has its gain from launches that had no part in the race.
type Confirmed struct {
	contests.Rule
	Gain Gain
}

// A Confirmation holds some rules against the default, in rounds that launch each once.
type Confirmation struct {
	tuning *contests.Tuning
	// Rules are those on trial, and Failed is the launch that they did not survive, if any.
	Rules  []contests.Rule
	Failed *results.Launch
	rounds map[round]*sides
	last   int
}

type round struct {
	number int
	shape  contests.Shape
}

type sides struct{ byDefault, tuned *results.Launch }

// Confirmations returns each attempt at a stage, in order.
func Confirmations(run *results.Run, stage contests.Stage) (attempts []*Confirmation) {
	attempt := 0
	for _, launch := range launchesAt(run, stage) {
		if attempts == nil || launch.Trial.Attempt != attempt {
			attempt = launch.Trial.Attempt
			attempts = append(attempts, &Confirmation{tuning: run.Header.Tuning, rounds: map[round]*sides{}})
		}
		attempts[len(attempts)-1].add(launch)
	}
	return attempts
}

// Latest returns the last attempt at a stage, which is empty if there was none.
func Latest(run *results.Run, stage contests.Stage) *Confirmation {
	attempts := Confirmations(run, stage)
	if attempts == nil {
		return &Confirmation{tuning: run.Header.Tuning}
	}
	return attempts[len(attempts)-1]
}

func (c *Confirmation) add(launch *results.Launch) {
	key := round{launch.Trial.Round, launch.Trial.Shape}
	if c.rounds[key] == nil {
		c.rounds[key] = &sides{}
		c.last = min(max(c.last, key.number), len(c.rounds))
	}
	if len(launch.Trial.Rules) == 0 {
		c.rounds[key].byDefault = launch
		return
	}
	c.rounds[key].tuned = launch
	c.Rules = launch.Trial.Rules
	if launch.Failure != nil {
		c.Failed = launch
	}
}

// pair collects a time from the rounds in which both sides have one. A time of 0 is none.
func (c *Confirmation) pair(shape contests.Shape, timeOf func(*results.Launch) float64) (p pairing) {
	for number := 1; number <= c.last; number++ {
		both := c.rounds[round{number, shape}]
		if both == nil || both.byDefault == nil || both.tuned == nil {
			continue
		}
		if byDefault, tuned := timeOf(both.byDefault), timeOf(both.tuned); byDefault > 0 && tuned > 0 {
			p.byDefault = append(p.byDefault, byDefault)
			p.tuned = append(p.tuned, tuned)
		}
	}
	return p
}

func (c *Confirmation) gainIn(cells ...Cell) Gain {
	var pairings []pairing
	for _, cell := range cells {
		pairings = append(pairings, c.pair(cell.Shape, func(launch *results.Launch) float64 {
			if point := pointOf(launch, cell); point != nil {
				return meanNs(point)
			}
			return 0
		}))
	}
	return gainOf(pairings...)
}

// Doubt is the chance that one look's interval is wrong.
func (c *Confirmation) Doubt() float64 { return Doubt / float64(len(c.tuning.Looks)) }

// cellsUnder lists the cells that a rule can change, and that could be measured.
func (c *Confirmation) cellsUnder(rule contests.Rule) []Cell {
	contest := c.tuning.Contest(rule.Scope)
	return slices.DeleteFunc(cellsOf(contest, SizesUnder(contest, rule)...), func(cell Cell) bool {
		return c.gainIn(cell).Launches == 0
	})
}

// Gain returns what a rule gains over all its sizes.
func (c *Confirmation) Gain(rule contests.Rule) Gain { return c.gainIn(c.cellsUnder(rule)...) }

func (c *Confirmation) isHarmless(rule contests.Rule) bool {
	cells := c.cellsUnder(rule)
	mayBeHarmed := func(cell Cell) bool { return !c.gainIn(cell).isShownHarmless() }
	return cells != nil && !slices.ContainsFunc(cells, mayBeHarmed)
}

// keep returns the parts of a rule in which every size is shown to be unharmed, and which are shown to gain.
func (c *Confirmation) keep(rule contests.Rule) (kept []Confirmed) {
	var parts []contests.Rule
	if contest := c.tuning.Contest(rule.Scope); contest.BySize {
		continues := false
		for _, bytes := range SizesUnder(contest, rule) {
			single := rule
			single.From, single.To = bytes, bytes
			isHarmless := c.isHarmless(single)
			if isHarmless && continues {
				parts[len(parts)-1].To = bytes
			} else if isHarmless {
				parts = append(parts, single)
			}
			continues = isHarmless
		}
	} else if c.isHarmless(rule) {
		parts = append(parts, rule)
	}
	for _, part := range parts {
		if gain := c.Gain(part); gain.isShownFaster(c.Doubt()) {
			kept = append(kept, Confirmed{part, gain})
		}
	}
	return kept
}

// isOpen reports whether more launches could well confirm more of a rule.
func (c *Confirmation) isOpen(rule contests.Rule) bool {
	var kept []Cell
	for _, part := range c.keep(rule) {
		kept = append(kept, c.cellsUnder(part.Rule)...)
	}
	if !c.tuning.Contest(rule.Scope).BySize {
		return kept == nil && c.Gain(rule).IsWorthARule()
	}
	return slices.ContainsFunc(c.cellsUnder(rule), func(cell Cell) bool {
		return !slices.Contains(kept, cell) && c.gainIn(cell).IsWorthARule()
	})
}

// cellsAtStake lists the cells that some rules cover, and the others that they could still reach.
// An algorithm may be built on another collective, and an eager limit reaches all of them.
func cellsAtStake(tuning *contests.Tuning, rules []contests.Rule) (covered, others []Cell) {
	for _, rule := range rules {
		contest := tuning.Contest(rule.Scope)
		covered = append(covered, cellsOf(contest, SizesUnder(contest, rule)...)...)
	}
	for i := range tuning.Contests {
		contest := &tuning.Contests[i]
		reaches := func(rule contests.Rule) bool {
			return isEagerLimit(rule) || rule.Kernel != contest.Kernel && contest.EagerLimit == ""
		}
		if !slices.ContainsFunc(rules, reaches) {
			continue
		}
		for _, cell := range cellsOf(contest, contest.Sizes...) {
			if !slices.Contains(covered, cell) && !slices.Contains(others, cell) {
				others = append(others, cell)
			}
		}
	}
	return covered, others
}

// Spill returns a cell that no rule covers, and that is still shown to be slower with the rules.
func (c *Confirmation) Spill() (_ Cell, found bool) {
	_, others := cellsAtStake(c.tuning, c.Rules)
	for _, cell := range others {
		if c.gainIn(cell).isShownSlower(c.Doubt() / float64(len(others))) {
			return cell, true
		}
	}
	return Cell{}, false
}

func isEagerLimit(rule contests.Rule) bool { return rule.EagerLimit != "" }

// Outcome returns the rules that are confirmed. If some rule has spoilt the others' launches, none is,
// and again has those that are to be tried without it.
func (c *Confirmation) Outcome() (kept []Confirmed, again []contests.Rule) {
	if c.Failed != nil {
		return nil, c.without(c.Failed.Failure.Variant.Kernel)
	}
	if cell, found := c.Spill(); found {
		return nil, c.without(cell.Kernel)
	}
	for _, rule := range c.Rules {
		kept = append(kept, c.keep(rule)...)
	}
	rules := RulesOf(kept)
	if slices.ContainsFunc(c.Rules, isEagerLimit) && !slices.ContainsFunc(rules, isEagerLimit) {
		return nil, slices.DeleteFunc(slices.Clone(c.Rules), isEagerLimit)
	}
	return kept, nil
}

// without returns the rules but for those that have likeliest harmed a kernel: an eager limit, or else its own.
// If there are neither, nothing is left.
func (c *Confirmation) without(kernel string) []contests.Rule {
	isOwn := func(rule contests.Rule) bool { return rule.Kernel == kernel }
	for _, isSuspect := range []func(contests.Rule) bool{isEagerLimit, isOwn} {
		if slices.ContainsFunc(c.Rules, isSuspect) {
			return slices.DeleteFunc(slices.Clone(c.Rules), isSuspect)
		}
	}
	return nil
}

// RulesOf leaves the gains out.
func RulesOf(confirmed []Confirmed) (rules []contests.Rule) {
	for _, rule := range confirmed {
		rules = append(rules, rule.Rule)
	}
	return rules
}

// An Application is how the user's own program has done with the confirmed rules. Its times are in seconds.
type Application struct {
	Gain           Gain
	Faster, Slower bool
	// Failure is what ended a run with the rules.
	Failure *results.Fault
}

// ApplicationOf judges the runs of the user's program.
func ApplicationOf(run *results.Run) (a Application) {
	c := Latest(run, contests.StageApplication)
	a.Gain = gainOf(c.pair(c.tuning.Application, func(launch *results.Launch) float64 {
		if launch.Timing == nil {
			return 0
		}
		return launch.Timing.Seconds
	}))
	low, high := a.Gain.Interval(c.Doubt())
	a.Faster, a.Slower = low > 1, high < 1
	if c.Failed != nil {
		a.Failure = c.Failed.Failure
	}
	return a
}

// Final returns the rules that are to be written. A run that did not reach its end has none.
func Final(run *results.Run) []Confirmed {
	if application := ApplicationOf(run); !run.Complete() || application.Slower || application.Failure != nil {
		return nil
	}
	kept, _ := Latest(run, contests.StageConfirmation).Outcome()
	return kept
}
