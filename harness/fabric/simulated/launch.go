package simulated

import (
	"context"
	"math/rand/v2"
	"slices"

	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/results"
)

const (
	hostMemory = 64 << 30
	portLanes  = 4
)

// A job is a launch on the fabric.
type job struct {
	*Fabric
	// hosts has the fabric's number for each of the launch's hosts.
	hosts []int
	// hostOf has each rank's index in hosts.
	hostOf  []int
	contact plan.Contact
}

// Start implements session.Starter. It panics if the launch names a host that the fabric does not have.
func (f *Fabric) Start(_ context.Context, launch plan.Launch) (session.Job, []results.Record) {
	if f.random == nil {
		f.random = rand.New(rand.NewPCG(f.Seed, 0))
		f.numbers = map[string]int{}
		for host, name := range f.Names() {
			f.numbers[name] = host
		}
	}
	f.tried++
	j := f.place(launch.Layout)
	j.contact = launch.Contact
	if dead := j.deadHosts(); dead != nil {
		return nil, dead
	}
	if contact := j.failedFirstContact(); contact != nil {
		return nil, []results.Record{{Contact: contact}}
	}
	f.launched++
	return j, []results.Record{{Start: j.start()}}
}

// deadHosts returns the record of the first of the launch's hosts that is dead, or nil.
func (j *job) deadHosts() []results.Record {
	for _, host := range j.hosts {
		if slices.Contains(j.Dead, host) {
			fault := &results.Fault{Kind: results.FaultDeadHosts, Hosts: []string{j.name(host)}}
			return []results.Record{{Fault: fault}}
		}
	}
	return nil
}

func (f *Fabric) place(layout plan.Layout) *job {
	if layout.Hosts == nil {
		layout = plan.Layout{Hosts: f.Names(), Slots: f.OwnLauncher}
	}
	j := &job{Fabric: f}
	for i, name := range layout.Hosts {
		host, known := f.numbers[name]
		if !known {
			panic("the simulated fabric has no host " + name)
		}
		j.hosts = append(j.hosts, host)
		j.hostOf = append(j.hostOf, slices.Repeat([]int{i}, layout.Slots[i])...)
	}
	return j
}

// host returns the fabric's number for a rank's host.
func (j *job) host(rank int) int { return j.hosts[j.hostOf[rank]] }

func (j *job) start() *results.Start {
	start := &results.Start{HostOf: j.hostOf}
	for _, host := range j.hosts {
		port, _ := j.portOf(host)
		facts := results.Host{
			Name:    j.name(host),
			Machine: j.name(host),
			Cores:   max(1, j.Cores),
			Memory:  hostMemory,
			Ports:   []results.Port{port},
		}
		if j.HasSparePort {
			facts.Ports = append(facts.Ports, results.Port{Name: SparePort, RDMA: true})
		}
		start.Hosts = append(start.Hosts, facts)
	}
	return start
}

// portOf returns a host's port, and the counters that the test planted.
func (f *Fabric) portOf(host int) (results.Port, results.Counters) {
	port := results.Port{Name: Port, RDMA: true, Mbit: f.mbit(), Lanes: portLanes, CountsResends: !f.NoResendCounters}
	counters := results.Counters{}
	if f.EditPort != nil {
		f.EditPort(host, &port, counters)
	}
	return port, counters
}

// Close implements session.Job.
func (j *job) Close(context.Context) {}
