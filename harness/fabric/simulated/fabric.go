// Package simulated stands in for a cluster in tests. It answers a plan's launches and steps with the records that
// hosts on leaf switches would give, with noise and with the faults that a test plants. It needs no MPI, takes no
// real time, and gives the same records for the same seed.
//
//	fabric := &simulated.Fabric{Hosts: 16, Cores: 8, Sends: map[int]float64{3: 0.5}}
//	run, err := fabric.Run(ctx, header, planner.Plan)
//
// Rounds of pairs and checked messages follow the model. A step that asks for points gets a fixed time.
package simulated

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/results"
)

// The figures of a healthy fabric.
const (
	// DefaultMbit is the speed of a link, of which Efficiency is left for MPI's data.
	DefaultMbit = 100000
	Efficiency  = 0.88
	// NearUs is the latency within a switch, and FarUs the latency between two switches.
	NearUs = 2.0
	FarUs  = 3.2
	// Oversubscription is how many hosts' links share the bandwidth of one in an uplink.
	Oversubscription = 2
	// StepTime is how far each step moves the fabric's clock.
	StepTime = 100 * time.Millisecond
)

// Port names the RDMA port that carries a host's traffic, and SparePort the one that carries nothing.
const (
	Port      = "mlx5_0:1"
	SparePort = "mlx5_1:1"
)

// A Fabric is a cluster and its faults. Only Hosts must be set. Hosts and switches are numbered from 0.
// A Fabric serves one run.
type Fabric struct {
	Hosts int
	// HostNames, if set, has a name for each host, in place of those that Name gives.
	HostNames []string
	// HostsPerSwitch fills the leaf switches in order. Zero puts all hosts on one switch.
	HostsPerSwitch int
	// Cores is the number of cores of each host. Zero means one.
	Cores int
	// Mbit is the speed of every link. Zero means DefaultMbit.
	Mbit int64
	// StreamMBPerS is the most that one pair of ranks can stream. Zero means that one pair can fill a link.
	StreamMBPerS float64
	// OwnLauncher has the ranks of each host for a launch that names no hosts, as under the user's own launcher.
	OwnLauncher []int
	// HasSparePort gives each host a second active port.
	HasSparePort bool
	// Path, if set, lists the cables between switches that data crosses from one host to another. Each direction of a
	// cable has a number of its own, and the speed of a host's link. The streams of a round share the cables fairly.
	// HostsPerSwitch then decides only the latencies, and Uplinks has no effect.
	Path func(src, dst int) []int
	// Began is the time of day at which Elapsed is zero.
	Began time.Time
	// Seed chooses the noise.
	Seed uint64

	// Sends and Receives scale the bandwidth of some hosts.
	Sends, Receives map[int]float64
	// Links scales the bandwidth from one host to another.
	Links map[[2]int]float64
	// Uplinks scales the bandwidth of some switches' uplinks.
	Uplinks map[int]float64
	// CableSpeed scales the bandwidth of some of Path's cables.
	CableSpeed map[int]float64
	// Latency, if set, scales the latency between two hosts. It may consult Elapsed and Launched.
	Latency func(src, dst int) float64
	// Burst is the share by which a stream may end sooner beside others, as a shaped link that has saved credit does.
	Burst float64
	// Scatter is a further standard deviation of every stream's time, as a share of it.
	Scatter float64
	// Starved has the ranks of every stream wait for a processor, which spreads its repetitions by the Scatter too.
	Starved bool

	// Loss is the share of a host's round trips that lose a packet.
	Loss map[int]float64
	// CableLoss is the share of the small messages that some of Path's cables lose. The sender counts each as resent.
	CableLoss map[int]float64
	// Pauses is the share of every pair's round trips that stall for 5 to 25 ms, with nothing lost.
	Pauses float64
	// Noise is the share of a host's time that its operating system takes.
	Noise map[int]float64
	// WrongData is the share of the messages to or from a host that arrive wrong.
	WrongData map[int]float64

	// Dead hosts start no process.
	Dead []int
	// Cuts are the pairs of hosts that make no contact.
	Cuts [][2]int
	// Crawls, if set, says whether a host is too slow to get through first contact. It may consult Launched and Tried.
	Crawls func(host int) bool

	// NoResendCounters takes away the counters that show lost packets.
	NoResendCounters bool
	// UncountedTraffic sends MPI's bytes through a port that nothing counts. Port then shows only other traffic.
	UncountedTraffic bool
	// BeforeStep, if set, may change the faults as time passes. A host that it adds to Dead ends its launch.
	// It returns how much longer than usual the step takes.
	BeforeStep func(elapsed time.Duration) time.Duration
	// EditPort, if set, may change a host's port, and add to what its counters show in each calibration.
	EditPort func(host int, port *results.Port, counters results.Counters)

	numbers  map[string]int
	random   *rand.Rand
	launched int
	tried    int
	elapsed  time.Duration
}

const nameFormat = "n%04d"

// Name returns the name of a host, on a fabric without HostNames.
func Name(host int) string { return fmt.Sprintf(nameFormat, host) }

// Names returns the names of all the hosts.
func (f *Fabric) Names() []string {
	names := make([]string, f.Hosts)
	for host := range names {
		names[host] = f.name(host)
	}
	return names
}

// LinkMBPerS returns the bandwidth of a healthy link that has enough streams.
func (f *Fabric) LinkMBPerS() float64 { return Efficiency * float64(f.mbit()) / 8 }

// Elapsed is the fabric's clock, for a plan that has a time limit.
func (f *Fabric) Elapsed() time.Duration { return f.elapsed }

// Launched counts the launches that have come up so far.
func (f *Fabric) Launched() int { return f.launched }

// Tried counts all the launches so far, with the one that is being made.
func (f *Fabric) Tried() int { return f.tried }

// Run carries out a plan on the fabric, in a session without a file.
func (f *Fabric) Run(ctx context.Context, header results.Header, p plan.Plan) (*results.Run, error) {
	return (&session.Session{Starter: f}).Run(ctx, header, p)
}

func (f *Fabric) name(host int) string {
	if f.HostNames != nil {
		return f.HostNames[host]
	}
	return Name(host)
}

func (f *Fabric) mbit() int64 { return cmp.Or(f.Mbit, DefaultMbit) }

func (f *Fabric) switchOf(host int) int { return host / cmp.Or(f.HostsPerSwitch, f.Hosts) }
