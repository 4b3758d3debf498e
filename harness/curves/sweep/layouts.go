package sweep

import (
	"reflect"
	"slices"

	"commbench/harness/plan"
)

// LayoutOfAll returns the ranks to launch for a kernel that takes them all, given the cores here.
func LayoutOfAll(placement plan.Placement, cores int) (plan.Layout, error) {
	return placement.Layout(min(max(fewestRanks, cores), mostLocalRanks))
}

// EachLayout has a layout for each number of ranks, at each number on a host, with no rank to spare.
func EachLayout(placement plan.Placement, cores int) (layouts []plan.Layout, _ error) {
	for _, ppn := range oneByOne(placement.PPN) {
		for _, ranks := range oneByOne(placement.Ranks) {
			one := plan.Placement{Hosts: placement.Hosts, Slots: placement.Slots, Ranks: ranks, PPN: ppn}
			layout, err := LayoutOfAll(one, cores)
			if err != nil {
				return nil, err
			}
			if ranks != nil {
				layout.Slots[len(layout.Slots)-1] -= layout.Ranks() - ranks[0]
			}
			if !slices.ContainsFunc(layouts, func(known plan.Layout) bool { return reflect.DeepEqual(known, layout) }) {
				layouts = append(layouts, layout)
			}
		}
	}
	return layouts, nil
}

// oneByOne makes a list of each value. No values make one empty list.
func oneByOne(values []int) [][]int {
	if values == nil {
		return [][]int{nil}
	}
	return slices.Collect(slices.Chunk(values, 1))
}
