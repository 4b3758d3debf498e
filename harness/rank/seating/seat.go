package seating

import (
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/results"
)

// A Seat is one rank's place on its host.
type Seat struct {
	// cores are all that the rank was started on. own is the one that it would like, and node has that one's node.
	cores, node []host.Core
	own         host.Core
	// binds says that the rank may choose among its cores.
	binds bool
	// runtimeThreads are those that the process had before MPI started.
	runtimeThreads []int
}

// localRankVariables are where launchers put a rank's number on its host. The first that is set counts,
// since a launcher within a Slurm job passes Slurm's variables on too.
var localRankVariables = []string{
	"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID",
}

// LocalRank returns this rank's number on its host, or 0 under a launcher that does not say.
func LocalRank() (number int, known bool) {
	for _, variable := range localRankVariables {
		if number, err := strconv.Atoi(os.Getenv(variable)); err == nil && number >= 0 {
			return number, true
		}
	}
	return 0, false
}

func portNodes() (nodes []int) {
	for _, port := range host.This.PortsInUse() {
		if port.NUMA != nil {
			nodes = append(nodes, *port.NUMA)
		}
	}
	return nodes
}

// Take chooses this rank's seat. If the rank may bind itself, Take binds all its threads to the seat's NUMA node.
// It comes before MPI starts, since a library then chooses its ports and places its buffers by that node.
// The rank is not yet bound to one core: it cannot know what other hosts share its machine, as containers do.
func Take(bind bool, how plan.Seating, gpuNodes []int) *Seat {
	topology := host.This.Topology(host.Allowed())
	if !bind || topology.Cores == nil {
		return &Seat{cores: topology.Cores}
	}
	var near []int
	if how.NearPorts {
		near = portNodes()
	}
	if near == nil {
		// Ranks that filled one node first would share its GPUs, and leave the other nodes' idle.
		near = gpuNodes
	}
	local, _ := LocalRank() // where it is not known, the usher moves the ranks apart
	s := choose(topology, near, how.ByDistance, local)
	s.runtimeThreads = host.Threads()
	for _, thread := range s.runtimeThreads {
		bindThread(thread, cpusOf(s.node)...)
	}
	return s
}

// choose returns the seat of the rank that has that number on its host.
func choose(topology host.Topology, portNodes []int, atEachDistance bool, local int) *Seat {
	order := Order(topology, portNodes)
	if atEachDistance {
		order = byDistance(order, portNodes != nil)
	}
	own := order[local%len(order)]
	node := slices.DeleteFunc(slices.Clone(topology.Cores), func(core host.Core) bool { return core.NUMA != own.NUMA })
	return &Seat{cores: topology.Cores, node: node, own: own, binds: true}
}

// ReleaseRuntime lets Go's own threads run on any of the rank's cores again, once MPI has started.
// The scheduler then wakes them on an idle core, however full the rank's node is. The library's threads stay there.
func (s *Seat) ReleaseRuntime() {
	for _, thread := range s.runtimeThreads {
		if thread != unix.Gettid() {
			bindThread(thread, cpusOf(s.cores)...)
		}
	}
}

// A Claim is what a rank tells the usher of its seat.
type Claim struct {
	// Given is where the rank was started. Wanted is the seat that it chose there, if it may choose.
	Given, Wanted results.Seat `json:",omitzero"`
	// Cores counts the cores that it was started on, and NodeCores those of them on the wanted seat's node.
	Cores, NodeCores int
	// Checksum is the same for ranks that were started on the same processors.
	Checksum uint32
}

// Claim describes the seat.
func (s *Seat) Claim() Claim {
	claim := Claim{
		Given:     seatWithin(s.cores...),
		Cores:     len(s.cores),
		NodeCores: len(s.node),
		Checksum:  crc32.ChecksumIEEE(fmt.Append(nil, cpusOf(s.cores))),
	}
	if s.binds {
		claim.Wanted = seatWithin(s.own)
	}
	return claim
}

// Move binds the calling thread for a step.
func (s *Seat) Move(move Move) {
	if s.binds {
		bindThread(0, s.cpusAfter(move)...)
	}
}

func (s *Seat) cpusAfter(move Move) []int {
	switch move.To {
	case ownCore:
		return s.own.CPUs[:1]
	case coreOfNode:
		return s.node[move.Index%len(s.node)].CPUs[:1]
	case coreOfMachine:
		return s.cores[move.Index%len(s.cores)].CPUs[:1]
	case asStarted:
		return cpusOf(s.cores)
	}
	return cpusOf(s.node)
}

func cpusOf(cores []host.Core) (cpus []int) {
	for _, core := range cores {
		cpus = append(cpus, core.CPUs...)
	}
	return cpus
}

func bindThread(thread int, cpus ...int) {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	_ = unix.SchedSetaffinity(thread, &set) // if it is refused, each point still records where its ranks ran
}
