package catalog

import (
	"slices"

	"commbench/kernels/pattern"
	"commbench/results"
)

// A Window says how a one-sided kernel exposes and synchronises its target's memory.
type Window struct {
	Sync Sync
	// Allocated says that the memory comes from MPI_Win_allocate. Otherwise MPI_Win_create exposes the rank's buffer.
	Allocated bool
	// BothWays says that each rank is the other's target.
	BothWays bool
}

// A Sync is a way to complete one-sided calls.
type Sync int

// The ways, as enum cb_sync in loop.h has them. The first two are passive, so the target takes no part.
const (
	Flush Sync = iota
	Lock
	Fence
	PostStartCompleteWait
)

// syncNames and syncFunctions are in the order of the ways.
var (
	syncNames     = []string{"flush", "lock", "fence", "pscw"}
	syncFunctions = [][]string{
		{"MPI_Win_lock_all", "MPI_Win_unlock_all", "MPI_Win_flush", "MPI_Win_sync"},
		{"MPI_Win_lock", "MPI_Win_unlock"},
		{"MPI_Win_fence"},
		{"MPI_Win_post", "MPI_Win_start", "MPI_Win_complete", "MPI_Win_wait"},
	}
)

// Put writes into a partner's memory.
var Put = oneSided(Kernel{
	Name:    "put",
	Summary: "one rank writes into another rank's memory",
	Example: `  commbench put --sizes 8,64K --sync flush,fence
  commbench put --hosts node01,node02 --measure bandwidth`,
	Sizes:      "1..4M",
	Options:    []Option{measureOption(measureBothWays)},
	Needs:      []string{"MPI_Put"},
	Operations: "put",
	Sends:      onlyWhere(inFirstHalf, toPartner),
	Receives:   onlyWhere(inSecondHalf, fromPartner),
	OSU:        OSU{Title: "MPI_Put Latency"},
})

// Get reads from a partner's memory.
var Get = oneSided(Kernel{
	Name:       "get",
	Summary:    "one rank reads from another rank's memory",
	Sizes:      "1..4M",
	Options:    []Option{measureOption(measureBothWays)},
	Needs:      []string{"MPI_Get"},
	Operations: "get",
	Sends:      onlyWhere(inSecondHalf, toPartner),
	Receives:   onlyWhere(inFirstHalf, fromPartner),
	OSU:        OSU{Title: "MPI_Get latency"},
})

// Accumulate adds to the values in a partner's memory.
var Accumulate = oneSided(Kernel{
	Name:       "accumulate",
	Summary:    "one rank adds to the values in another rank's memory",
	Sizes:      "8..4M",
	Options:    []Option{measureOption(), summedTypeOption},
	Needs:      []string{"MPI_Accumulate"},
	Operations: "accumulate",
	Sends:      onlyWhere(inFirstHalf, toPartner),
	Receives:   onlyWhere(inSecondHalf, fromPartner),
	Data:       updates(pattern.Sum),
	OSU:        OSU{Title: "MPI_Accumulate latency"},
})

// GetAccumulate does the same, and fetches the old values.
var GetAccumulate = oneSided(Kernel{
	Name:       "get-accumulate",
	Summary:    "one rank adds to the values in another rank's memory, and fetches the old ones",
	Sizes:      "8..4M",
	Options:    []Option{measureOption(), summedTypeOption},
	Needs:      []string{"MPI_Get_accumulate"},
	Operations: "get_accumulate",
	Sends:      toPartner,
	Receives:   fromPartner,
	Data:       updates(pattern.Sum),
	OSU:        OSU{Title: "MPI_Get_accumulate latency"},
})

// FetchAndOp adds to one integer, and fetches the old one.
var FetchAndOp = oneSided(Kernel{
	Name:       "fetch-and-op",
	Summary:    "one rank adds to an integer in another rank's memory, and fetches the old one",
	Sizes:      "8",
	OneInteger: true,
	Options:    []Option{measureOption()},
	Needs:      []string{"MPI_Fetch_and_op"},
	Operations: "fetch_and_op",
	Sends:      toPartner,
	Receives:   fromPartner,
	Data:       updates(pattern.Sum),
	OSU:        OSU{Title: "MPI_Fetch_and_op latency"},
})

// CompareAndSwap replaces one integer if it has the expected value, and fetches the old one.
var CompareAndSwap = oneSided(Kernel{
	Name:       "compare-and-swap",
	Summary:    "one rank swaps an integer in another rank's memory, if it has the expected value",
	Sizes:      "8",
	OneInteger: true,
	Options:    []Option{measureOption()},
	Needs:      []string{"MPI_Compare_and_swap"},
	Operations: "compare_and_swap",
	Sends:      func(at Place) []Block { return at.sendToRanks(partner(at), partner(at)) },
	Receives:   fromPartner,
	Data:       updates(pattern.Swap),
	OSU:        OSU{Title: "MPI_Compare_and_swap latency"},
})

// updates returns the Data of a kernel whose calls update the target's elements in that way.
func updates(update pattern.Update) func(pattern.Payload, Place, int64) pattern.Data {
	return func(p pattern.Payload, at Place, calls int64) pattern.Data {
		return p.Updated(update, inSecondHalf(at), calls)
	}
}

// oneSided adds what all the one-sided kernels have. The first rank is the origin, and the second is the target.
func oneSided(k Kernel) *Kernel {
	k.Options = slices.Concat(k.Options, []Option{oneSidedWindowOption, syncOption, winOption, memoryOption})
	k.Needs = slices.Concat(k.Needs, []string{"MPI_Win_create", "MPI_Win_free"}, syncFunctions[Flush])
	k.Teams = OnePair
	k.Timed = inFirstHalf
	k.Repetition = Repetition{
		Name:        "a call",
		OneSided:    true,
		Explanation: "Times are for one call, and the synchronisation that completes it at the target.",
	}
	k.Moves = oneMessage
	k.Metrics = []*Metric{Time, ByteRate}
	return &k
}

const (
	measureName      = "measure"
	measureBandwidth = "bandwidth"
	measureBothWays  = "bidirectional"
)

// measureOption declares --measure, with any choices beyond latency and bandwidth.
func measureOption(more ...string) Option {
	choices := append([]string{"latency", measureBandwidth}, more...)
	help := "measure " + alternatives(choices) + ", or several in turn. All but latency complete many calls at once"
	option := ownList(measureName, help, choices...)
	option.Describe = describeByValue(option.Name)
	option.InSuite = []string{measureBandwidth}
	option.Shape = func(k *Kernel, _ results.Variant, value string) {
		k.Repetition = Repetition{
			Name:        "a window",
			Windowed:    true,
			OwnBuffers:  true,
			OneSided:    value != measureBothWays,
			Explanation: "Times are for one of many calls, which one synchronisation completes.",
		}
		k.Metrics = streamMetrics
		if value == measureBothWays {
			k.Window.BothWays = true
			k.Sends = toPartner
			k.Receives = fromPartner
			k.Timed = nil
			k.Moves = twoMessages
		}
	}
	return option
}

var (
	// oneSidedWindowOption asks for the bandwidth, since the latency has no window.
	oneSidedWindowOption = Option{
		Name: windowOption.Name, Placeholder: windowOption.Placeholder,
		Help: "measure bandwidth, with this many calls in flight (default 64, or fewer where they make 8 MiB)",
		Value: Number{Least: 1, Most: mostInFlight, Set: func(s *Settings, n int64) {
			s.Window = int(n)
			if !slices.ContainsFunc(s.lists[measureName], func(value string) bool { return value != "" }) {
				s.setList(measureName, []string{measureBandwidth})
			}
		}},
	}
	syncOption = func() Option {
		const help = "complete the calls with flush or lock, which are passive, or with fence or pscw, which are active"
		option := ownList("sync", help, syncNames...)
		option.InSuite = []string{syncNames[Fence]}
		option.Shape = func(k *Kernel, _ results.Variant, value string) {
			k.Window.Sync = Sync(max(0, slices.Index(syncNames, value)))
			k.Needs = slices.Concat(k.Needs, syncFunctions[k.Window.Sync])
			if k.Window.Sync >= Fence {
				// The origin may return before its data has arrived, so the target's clock counts too.
				k.Timed = nil
				k.Repetition.OneSided = false
			}
		}
		return option
	}()
	winOption = func() Option {
		const help = "expose the rank's own buffer with create, or let the library allocate the memory"
		option := ownList("win", help, "create", "allocate")
		option.Describe = describeAs(option.Name, "window")
		option.Shape = func(k *Kernel, _ results.Variant, _ string) {
			k.Window.Allocated = true
			k.Needs = slices.Concat(k.Needs, []string{"MPI_Win_allocate"})
		}
		return option
	}()
	summedTypeOption = Option{
		Name: "type", Placeholder: "type",
		Help:  reducedTypeOption.Help,
		Value: reducedTypeOption.Value,
		Describe: func(variant results.Variant) string {
			if variant.Type == defaultReducedType {
				return ""
			}
			return variant.Type
		},
	}
)
