// Package tune finds the settings with which a library is fastest, and writes them for a job script.
// It sets the contests up, keeps the folder of settings, and words the report. Package race plans and judges
// the launches, and package dialect knows each library's settings.
package tune

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/tune/dialect"
	"commbench/kernels/catalog"
	"commbench/kernels/pattern"
	"commbench/results/contests"
	"commbench/results/words"
)

// A Target is a kernel to tune, on some ranks.
type Target struct {
	Kernel *catalog.Kernel
	Layout plan.Layout
	// Sizes is nil for the usual ones.
	Sizes []int64
}

// KernelNames lists the kernels that can be tuned: the collectives, and the one that measures the eager limit.
func KernelNames() (names []string) {
	for _, kernel := range catalog.All {
		if kernel.IsCollective() || kernel == catalog.PingPong {
			names = append(names, kernel.Name)
		}
	}
	return names
}

// Kernels finds the kernels that the user named, by their own names or by their functions'.
func Kernels(names []string) (kernels []*catalog.Kernel, _ error) {
	for _, name := range names {
		kernel := kernelOf(name)
		if slices.Contains(KernelNames(), strings.ToLower(name)) {
			kernel = catalog.Find(strings.ToLower(name))
		}
		if kernel == nil {
			return nil, fmt.Errorf("%q cannot be tuned. The choices are %s", name, strings.Join(KernelNames(), ", "))
		}
		kernels = append(kernels, kernel)
	}
	return kernels, nil
}

// ShapeOf returns the shape of a layout.
func ShapeOf(layout plan.Layout) contests.Shape {
	return contests.Shape{Ranks: layout.Ranks(), PPN: plan.CeilDiv(layout.Ranks(), len(layout.Slots))}
}

// Entries gathers the contests of a run.
type Entries struct {
	Library dialect.Description
	Dialect dialect.Dialect
	// Commutative admits the algorithms that are right only if every reduction commutes.
	Commutative bool

	Tuning contests.Tuning
	// Layouts has the ranks of each shape.
	Layouts map[contests.Shape]plan.Layout
}

// Enter adds the contests for some targets. It is an error if the library has a choice for none of them.
func (e *Entries) Enter(targets []Target) error {
	for _, target := range targets {
		if target.Kernel == catalog.PingPong {
			e.enterEagerLimit(target)
		} else {
			e.enterCollective(target)
		}
	}
	if e.Tuning.Contests == nil {
		return errors.New("there is nothing to tune: " + strings.Join(e.Tuning.Untested, "; "))
	}
	return nil
}

// Shape returns the shape of a layout, and notes that it stands for that layout.
func (e *Entries) Shape(layout plan.Layout) contests.Shape {
	if e.Layouts == nil {
		e.Layouts = map[contests.Shape]plan.Layout{}
	}
	e.Layouts[ShapeOf(layout)] = layout
	return ShapeOf(layout)
}

func (e *Entries) leaveUntested(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(e.Tuning.Untested, text) {
		e.Tuning.Untested = append(e.Tuning.Untested, text)
	}
}

func (e *Entries) enterEagerLimit(target Target) {
	variables := e.Dialect.EagerLimits(len(target.Layout.Hosts) <= 1)
	if variables == nil {
		e.leaveUntested("the eager limit, for which the library has no variable on these hosts")
	}
	for _, variable := range variables {
		contest := contests.Contest{DefaultLimit: max(0, e.Library.Number(variable))}
		contest.Scope = contests.Scope{Kernel: target.Kernel.Name, EagerLimit: variable}
		for _, limit := range sizesIn(eagerLimits) {
			if limit != contest.DefaultLimit {
				contest.Candidates = append(contest.Candidates, strconv.FormatInt(limit, 10))
			}
		}
		e.add(contest, target.Layout, slices.Concat(sizesIn(eagerSizes), target.Sizes))
	}
}

func (e *Entries) enterCollective(target Target) {
	kernel, shape := target.Kernel, ShapeOf(target.Layout)
	knob := e.Dialect.Algorithms(dialect.Collective(kernel.Name))
	contest := contests.Contest{Scope: contests.Scope{Kernel: kernel.Name}, BySize: knob.BySize}
	if knob.ByRanks {
		contest.Ranks = shape.Ranks
	}
	if knob.ByPPN {
		contest.PPN = shape.PPN
	}
	var reordering []string
	for _, algorithm := range knob.Algorithms {
		if algorithm.Reorders && !e.Commutative {
			reordering = append(reordering, algorithm.Name)
		} else if algorithm.Serves(shape.Ranks) {
			contest.Candidates = append(contest.Candidates, algorithm.Name)
		}
		if algorithm.Reorders && e.Commutative {
			contest.Reordering = append(contest.Reordering, algorithm.Name)
		}
	}
	if reordering != nil {
		e.leaveUntested("%s with %s, which the library would also use for an operation that does not commute, and "+
			"get wrong. If your program has none, add --commutative", kernel.Name, words.Names(reordering))
	}
	if contest.Candidates == nil {
		e.leaveUntested("%s, for which the library offers no choice", kernel.Name)
		return
	}
	sizes := target.Sizes
	// A choice that holds at every size must be measured at them all.
	if sizes == nil || !knob.BySize {
		sizes = slices.Concat(sizesIn(UsualSizes), sizes)
	}
	e.add(contest, target.Layout, inWholeElements(kernel, kernel.OwnSizes(sizes)))
}

// add lets a contest be measured on a layout too. The layouts that a library cannot tell apart share one contest.
func (e *Entries) add(contest contests.Contest, layout plan.Layout, sizes []int64) {
	if e.Tuning.Contest(contest.Scope) == nil {
		e.Tuning.Contests = append(e.Tuning.Contests, contest)
	}
	entered := e.Tuning.Contest(contest.Scope)
	if shape := e.Shape(layout); !slices.Contains(entered.Shapes, shape) {
		entered.Shapes = append(entered.Shapes, shape)
	}
	entered.Sizes = words.Distinct(slices.Concat(entered.Sizes, sizes))
}

// inWholeElements rounds sizes up to whole elements of the kernel's datatype.
func inWholeElements(kernel *catalog.Kernel, sizes []int64) (whole []int64) {
	element := int64(pattern.FindType(kernel.Variant().Type).Size)
	for _, bytes := range sizes {
		whole = append(whole, (bytes+element-1)/element*element)
	}
	return whole
}

// sizesIn reads one of this package's own lists of sizes.
func sizesIn(list string) []int64 {
	sizes, err := notation.Sizes(list)
	if err != nil {
		panic(err)
	}
	return sizes
}
