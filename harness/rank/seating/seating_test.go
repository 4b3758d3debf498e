package seating

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"commbench/harness/host"
	"commbench/results"
)

// A machine has so many cores in all, and so many in each socket, NUMA node and last-level cache.
type machine struct {
	cores, perSocket, perNode, perCache int
	// With SMT, processor cores+n is the second thread of core n.
	smt bool
}

var (
	// epyc has two NUMA nodes in a socket, and two caches in a node.
	epyc = machine{cores: 32, perSocket: 16, perNode: 8, perCache: 4, smt: true}
	// clusteredXeon has sub-NUMA clusters, which the kernel shows as sharing their socket's cache.
	clusteredXeon = machine{cores: 16, perSocket: 8, perNode: 4, perCache: 8}
	plainXeon     = machine{cores: 16, perSocket: 8, perNode: 8, perCache: 8, smt: true}
	laptop        = machine{cores: 4, perSocket: 4, perNode: 4, perCache: 4, smt: true}
)

// sysfs writes the machine's folders.
func (m machine) sysfs(t *testing.T) host.Root {
	root := t.TempDir()
	write := func(content any, format string, numbers ...any) {
		path := filepath.Join(root, "sys/devices/system", fmt.Sprintf(format, numbers...))
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // the write then fails too
		if err := os.WriteFile(path, fmt.Appendln(nil, content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, cpu := range m.cpus() {
		core := cpu % m.cores
		siblings := fmt.Sprint(core)
		if m.smt {
			siblings = fmt.Sprintf("%d,%d", core, core+m.cores)
		}
		cache := core - core%m.perCache
		write(siblings, "cpu/cpu%d/topology/thread_siblings_list", cpu)
		write(core/m.perSocket, "cpu/cpu%d/topology/physical_package_id", cpu)
		write("", "cpu/cpu%d/node%d", cpu, core/m.perNode)
		write(siblings, "cpu/cpu%d/cache/index2/shared_cpu_list", cpu)
		write(fmt.Sprintf("%d-%d", cache, cache+m.perCache-1), "cpu/cpu%d/cache/index3/shared_cpu_list", cpu)
	}
	for from := 0; from < m.cores; from += m.perNode {
		write(m.distancesFrom(from), "node/node%d/distance", from/m.perNode)
	}
	return host.Root(root)
}

func (m machine) distancesFrom(core int) string {
	var figures []string
	for to := 0; to < m.cores; to += m.perNode {
		switch {
		case to == core:
			figures = append(figures, "10")
		case to/m.perSocket == core/m.perSocket:
			figures = append(figures, "12")
		default:
			figures = append(figures, "32")
		}
	}
	return strings.Join(figures, " ")
}

func (m machine) cpus() (cpus []int) {
	count := m.cores
	if m.smt {
		count *= 2
	}
	for cpu := range count {
		cpus = append(cpus, cpu)
	}
	return cpus
}

func setOf(cpus []int) (set unix.CPUSet) {
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	return set
}

// topology reads the machine as a process that is kept to some processors sees it. None stands for all.
func (m machine) topology(t *testing.T, cpuset ...int) host.Topology {
	if cpuset == nil {
		cpuset = m.cpus()
	}
	return m.sysfs(t).Topology(setOf(cpuset))
}

func firstCPUs(cores []host.Core) (cpus []int) {
	for _, core := range cores {
		cpus = append(cpus, core.CPUs[0])
	}
	return cpus
}

func TestRanksSitNearTheirPorts(t *testing.T) {
	for name, c := range map[string]struct {
		topology    host.Topology
		ports, want []int
	}{
		"no port":                 {epyc.topology(t), nil, []int{0, 1, 2}},
		"one port":                {epyc.topology(t), []int{3}, []int{24, 25, 26}},
		"rails take turns":        {epyc.topology(t), []int{3, 1, 1}, []int{8, 24, 9, 25}},
		"a full node spills":      {clusteredXeon.topology(t), []int{3}, []int{12, 13, 14, 15, 8, 9, 10, 11, 0}},
		"the node is not ours":    {epyc.topology(t, 0, 1, 16, 17), []int{3}, []int{16, 17, 0, 1}},
		"second threads are ours": {plainXeon.topology(t, 16, 24, 25), []int{1}, []int{24, 25, 16}},
	} {
		if got := firstCPUs(Order(c.topology, c.ports)); !slices.Equal(got[:len(c.want)], c.want) {
			t.Errorf("%s: got %v, want it to begin with %v", name, got, c.want)
		}
	}
}

func TestEachDistanceThatAHostHasGetsACore(t *testing.T) {
	for name, c := range map[string]struct {
		topology host.Topology
		want     string
	}{
		"EPYC":               {epyc.topology(t), "0, 1 same cache, 8 same socket, 16 across sockets"},
		"sub-NUMA clusters":  {clusteredXeon.topology(t), "0, 1 same cache, 4 same socket, 8 across sockets"},
		"a cache a socket":   {plainXeon.topology(t), "0, 1 same cache, 8 across sockets"},
		"one cache":          {laptop.topology(t), "0, 1 same cache"},
		"one node of EPYC":   {epyc.topology(t, 0, 1, 4, 5), "0, 1 same cache, 4 same socket"},
		"core 3 is alone":    {epyc.topology(t, 3, 4, 5, 20), "4, 5 same cache, 3 same socket, 20 across sockets"},
		"one core a socket":  {plainXeon.topology(t, 0, 8), "0, 8 across sockets"},
		"two threads of one": {laptop.topology(t, 1, 5), "1"},
		"no sysfs":           {host.Root(t.TempDir()).Topology(setOf([]int{0, 1, 2})), "0, 1 same socket"},
	} {
		cores := AtEachDistance(c.topology.Cores, false)
		var seats []string
		for _, core := range cores {
			distance := seatWithin(cores[0]).DistanceTo(seatWithin(core))
			seats = append(seats, strings.TrimSpace(fmt.Sprint(core.Number, " ", distance)))
		}
		if got := strings.Join(seats, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAPairWithinAHostStaysBesideOneOfSeveralRails(t *testing.T) {
	topology := epyc.topology(t)
	for local, want := range []int{8, 9} {
		if own := choose(topology, []int{1, 3}, true, local).own; own.Number != want {
			t.Errorf("rank %d is on core %d, and not %d", local, own.Number, want)
		}
	}
}

// launch has hosts of one machine choose their seats, and returns the seats with their usher.
func launch(topology host.Topology, ports []int, hosts, ppn int) (seats []*Seat, _ *Usher) {
	start := &results.Start{Hosts: make([]results.Host, hosts)}
	var claims []Claim
	for rank := range hosts * ppn {
		seats = append(seats, choose(topology, ports, false, rank%ppn))
		claims = append(claims, seats[rank].Claim())
		start.HostOf = append(start.HostOf, rank/ppn)
	}
	return seats, NewUsher(start, claims, true)
}

func TestNoTwoActiveRanksAreBoundToOneCore(t *testing.T) {
	root := epyc.sysfs(t)
	rapid.Check(t, func(t *rapid.T) {
		cpuset := rapid.SliceOfN(rapid.IntRange(0, 63), 1, 40).Draw(t, "cpuset")
		topology := root.Topology(setOf(cpuset))
		ports := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 2).Draw(t, "ports")
		hosts, ppn := rapid.IntRange(1, 4).Draw(t, "hosts"), rapid.IntRange(1, 12).Draw(t, "ppn")
		seats, usher := launch(topology, ports, hosts, ppn)
		active := rapid.SliceOfDistinct(rapid.IntRange(0, len(seats)-1), rapid.ID).Draw(t, "active")
		moves := usher.Moves(active)

		taken := map[int]bool{}
		for _, rank := range active {
			cpus := seats[rank].cpusAfter(moves[rank])
			if slices.ContainsFunc(cpus, func(cpu int) bool { return !slices.Contains(cpuset, cpu) }) {
				t.Fatalf("rank %d has left its cpuset for %v", rank, cpus)
			}
			if len(active) > len(topology.Cores) {
				continue
			}
			if len(cpus) != 1 || taken[cpus[0]%epyc.cores] {
				t.Fatalf("rank %d has %v, and no core of its own", rank, cpus)
			}
			taken[cpus[0]%epyc.cores] = true
		}
	})
}

func TestRanksStayOnTheirNodes(t *testing.T) {
	seats, usher := launch(clusteredXeon.topology(t), []int{2}, 3, 1)
	var got []string
	for rank, move := range usher.Moves([]int{2, 0}) {
		got = append(got, fmt.Sprint(seats[rank].cpusAfter(move)))
	}
	if want := []string{"[9]", "[8 9 10 11]", "[8]"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if seat := usher.Seats()[0]; seat.Core != nil || *seat.NUMA != 2 {
		t.Errorf("a rank that changes its core is recorded as %+v", seat)
	}
}

func TestALaunchersBindingIsKept(t *testing.T) {
	first := choose(epyc.topology(t, 0, 1, 8, 9), nil, false, 0)
	second := choose(epyc.topology(t, 16), nil, false, 1)
	start := &results.Start{Hosts: make([]results.Host, 1), HostOf: []int{0, 0}}
	usher := NewUsher(start, []Claim{first.Claim(), second.Claim()}, true)
	if cpus := first.cpusAfter(usher.Moves([]int{0, 1})[0]); !slices.Equal(cpus, []int{0, 1, 8, 9}) {
		t.Error(cpus)
	}
	seats := usher.Seats()
	if usher.Binding() != "by the launcher" || seats[0].NUMA != nil || *seats[1].Core != 16 {
		t.Error(usher.Binding(), seats)
	}
}
