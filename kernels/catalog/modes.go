package catalog

import (
	"slices"
	"strings"

	"commbench/results"
)

// A Mode is how a kernel's calls are started and completed.
type Mode int

// The modes, as enum cb_mode in loop.h has them.
const (
	Blocking Mode = iota
	Nonblocking
	Persistent
)

// modeNames are in the order of the modes.
var modeNames = []string{"blocking", "nonblocking", "persistent"}

// byRequest ends the name of the operations that a kernel has for its nonblocking and persistent forms.
const byRequest = "_by_request"

var (
	// messageModeOption is for a kernel that sends and receives its blocks one by one.
	messageModeOption = modeOption(func(k *Kernel) {
		if k.Mode == Persistent {
			k.Needs = slices.Concat(k.Needs, []string{"MPI_Send_init", "MPI_Recv_init"})
		}
	})
	// collectiveModeOption is for a kernel whose first function is a collective. The standard names its other forms.
	collectiveModeOption = modeOption(func(k *Kernel) {
		function := k.Needs[0] + "_init"
		if k.Mode == Nonblocking {
			function = "MPI_I" + strings.ToLower(strings.TrimPrefix(k.Needs[0], "MPI_"))
		}
		k.Needs = slices.Concat([]string{function}, k.Needs[1:])
	})
)

// modeOption declares --mode. changeNeeds gives a kernel the functions of its mode.
func modeOption(changeNeeds func(*Kernel)) Option {
	const help = "use blocking, nonblocking or persistent calls, or several of them in turn. " +
		"The last two also show how much of the time overlaps computation"
	option := ownList("mode", help, modeNames...)
	option.Describe = describeByValue(option.Name)
	option.InSuite = modeNames[1:]
	option.Shape = func(k *Kernel, variant results.Variant, value string) {
		k.Mode = Mode(max(0, slices.Index(modeNames, value)))
		k.Operations += byRequest
		k.Metrics = slices.Concat(k.Metrics, []*Metric{Overlap})
		changeNeeds(k)
		if k.Mode == Persistent {
			k.Needs = slices.Concat(k.Needs, []string{"MPI_Start", "MPI_Startall", "MPI_Request_free"})
		}
		_, isOwnAlgorithm := k.Algorithms[variant.Algorithm]
		k.refuse(isOwnAlgorithm, "mode "+value, "algorithm "+variant.Algorithm)
		k.refuse(variant.Synchronous, "mode "+value, "synchronous")
		k.refuse(variant.Prepost, "mode "+value, "prepost")
		k.refuse(variant.Cold, "mode "+value, "cold")
	}
	return option
}
