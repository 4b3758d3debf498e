package acceptplan

import (
	"time"

	"commbench/harness/plan"
)

const (
	// contactPatience outlasts two lost attempts to connect, which TCP repeats after 1 s and 3 s.
	contactPatience = 3500 * time.Millisecond
	// patiencePerRank is added for each rank, since every one of them has to be served.
	patiencePerRank = 20 * time.Millisecond
)

// Contact says how an acceptance with that many ranks makes first contact.
func (p Planner) Contact(ranks int) plan.Contact {
	return plan.Contact{All: !p.Quick, Screen: p.canRelaunch(), Patience: patienceAmong(ranks)}
}

// patienceAmong is how long a healthy network may keep one of that many ranks waiting.
func patienceAmong(ranks int) time.Duration {
	return contactPatience + time.Duration(ranks)*patiencePerRank
}
