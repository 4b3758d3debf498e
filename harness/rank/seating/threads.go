package seating

// ThreadCPUs returns the processors on which a kernel's further threads may run. That is the rank's NUMA node,
// where the scheduler finds them idle cores. It is nil if the rank does not bind itself.
func (s *Seat) ThreadCPUs() []int { return cpusOf(s.node) }
