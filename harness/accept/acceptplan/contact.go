package acceptplan

import (
	"cmp"
	"time"

	"commbench/harness/plan"
)

const (
	// contactPatience outlasts two lost attempts to connect, which TCP repeats after 1 s and 3 s.
	contactPatience = 3500 * time.Millisecond
	// patiencePerRank is added for each rank, since ranks may have to share processors, as in a virtual cluster.
	patiencePerRank = 20 * time.Millisecond
	// No machine is shared by more than mostRanksOnMachine, and a rank's partners do not grow beyond that either.
	mostRanksOnMachine = 1024
)

// Contact says how an acceptance makes first contact under the user's own launcher. Zero ranks means any number.
// Which ranks share a host is not known there, so in a large job each step tries its own pairs.
func (p Planner) Contact(ranks int) plan.Contact {
	return plan.Contact{Patience: patienceAmong(cmp.Or(ranks, plan.MaxRanks))}
}

// contactAmong says how a launch of that many hosts, with ppn ranks on each, makes first contact.
func (p Planner) contactAmong(hosts, ppn int) plan.Contact {
	return plan.Contact{All: !p.Quick, PPN: ppn, Screen: p.canRelaunch(), Patience: patienceAmong(hosts * ppn)}
}

// patienceAmong is how long a healthy network may keep one of that many ranks waiting.
func patienceAmong(ranks int) time.Duration {
	return contactPatience + time.Duration(min(ranks, mostRanksOnMachine))*patiencePerRank
}
