package blame

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
)

// hostMarks marks hosts in one direction or both. In a symmetric matrix, a mark always holds for both.
type hostMarks struct {
	marked    [len(Directions)][]bool
	symmetric bool
}

func (j *speedJudge) newHostMarks() hostMarks {
	marks := hostMarks{symmetric: j.symmetric}
	for _, direction := range Directions {
		marks.marked[direction] = make([]bool, len(j.survey.Hosts))
	}
	return marks
}

func (m *hostMarks) mark(host int, direction Direction) {
	m.marked[direction][host] = true
	if m.symmetric {
		m.marked[direction.Opposite()][host] = true
	}
}

// covers reports whether an edge's source is marked as a sender, or its destination as a receiver.
func (m *hostMarks) covers(e graph.Edge) bool {
	return m.marked[Sending][e.Src] || m.marked[Receiving][e.Dst]
}

// A hostRecord sums up a host's edges in one direction.
type hostRecord struct {
	// isHealthy says that some edge has shown the host's own link to be good. The rest is then not kept up.
	isHealthy bool
	partners  int
	// best is its highest score, which it made with the partner bestWith.
	best     float32
	bestWith int
	// isUsualBetweenGroups says that some edge was as good as those between groups are.
	isUsualBetweenGroups bool
	// retestedWith lists the partners with which it was measured alone.
	retestedWith []int
}

func (r *hostRecord) add(partner int, cell survey.Cell, isUsualBetweenGroups bool) {
	r.partners++
	if cell.Score > r.best {
		r.best, r.bestWith = cell.Score, partner
	}
	if isUsualBetweenGroups {
		r.isUsualBetweenGroups = true
	}
	if cell.Alone > 0 {
		r.retestedWith = append(r.retestedWith, partner)
	}
}

func (r *hostRecord) isSuspect() bool { return r.partners > 0 && !r.isHealthy }

// hostRecords has a record for each direction and host.
type hostRecords [len(Directions)][]hostRecord

func (j *speedJudge) recordHosts() hostRecords {
	var records hostRecords
	for _, direction := range Directions {
		records[direction] = make([]hostRecord, len(j.survey.Hosts))
	}
	betweenGroups := max(j.ungroupedDemand, j.uncrowdedDemand)
	for e, cell := range j.matrix.Measured() {
		sender, receiver := &records[Sending][e.Src], &records[Receiving][e.Dst]
		switch {
		case sender.isHealthy && receiver.isHealthy:
		case cell.Score >= j.typicalDemand:
			sender.isHealthy, receiver.isHealthy = true, true
		default:
			isUsual := cell.Score >= betweenGroups && cell.Score >= j.demandOf(e)
			sender.add(e.Dst, cell, isUsual)
			receiver.add(e.Src, cell, isUsual)
		}
	}
	for _, direction := range Directions {
		j.clearLoneHosts(records[direction])
	}
	return records
}

// clearLoneHosts judges a host by its edges to other groups, if its own group has too few healthy partners for it.
// Any other host must do well within its group, since the edges between groups may be slow enough to hide a fault.
func (j *speedJudge) clearLoneHosts(records []hostRecord) {
	healthyIn := map[int]int{}
	for host, record := range records {
		if record.isHealthy && j.groupOf[host] != graph.NoGroup {
			healthyIn[j.groupOf[host]]++
		}
	}
	for host, record := range records {
		if record.isUsualBetweenGroups && healthyIn[j.groupOf[host]] < confirmations {
			records[host].isHealthy = true
		}
	}
}

// findHosts judges the hosts that have no good edge in a direction. It returns those that explain their edges.
func (j *speedJudge) findHosts() (explained hostMarks) {
	records := j.recordHosts()
	explained = j.newHostMarks()
	for _, direction := range j.directions() {
		for host, record := range records[direction] {
			if !record.isSuspect() {
				continue
			}
			suspect := &suspectHost{speedJudge: j, records: records, host: host, direction: direction}
			suspect.choosePartners()
			// A suspect without enough healthy partners can be judged only link by link.
			if len(suspect.retested)+len(suspect.untried) >= confirmations {
				explained.mark(host, direction)
				suspect.decide()
			}
		}
	}
	return explained
}

// A suspectHost has no good edge in one direction.
type suspectHost struct {
	*speedJudge
	records   hostRecords
	host      int
	direction Direction

	// retested has the healthy partners that it has been measured with alone, and untried those that are still wanted.
	retested, untried []int
	// confirmedBy counts the retested partners with which the ranks had their processors.
	confirmedBy int
}

func (s *suspectHost) edgeTo(partner int) graph.Edge { return s.direction.Edge(s.host, partner) }

func (s *suspectHost) isHealthy(partner int) bool {
	return s.records[s.direction.Opposite()][partner].isHealthy
}

func (s *suspectHost) choosePartners() {
	for _, partner := range s.records[s.direction][s.host].retestedWith {
		if !s.isHealthy(partner) {
			continue
		}
		s.retested = append(s.retested, partner)
		if s.matrix.At(s.edgeTo(partner)).Undisturbed > 0 {
			s.confirmedBy++
		}
	}
	wanted := min(confirmations-s.confirmedBy, mostHostRetests-len(s.retested))
	s.untried = graph.Nearest(s.host, s.groupOf, wanted, s.isUntried)
}

// isUntried reports whether a healthy partner has had no retest with the suspect, and could have one.
func (s *suspectHost) isUntried(partner int) bool {
	e := s.edgeTo(partner)
	cell := s.matrix.At(e)
	if !s.isHealthy(partner) || cell.Alone > 0 {
		return false
	}
	metInEarlierLaunch := !s.survey.Present[s.host] && cell.Score > 0
	return s.survey.Testable(e) || metInEarlierLaunch
}

// unmetPartners lists the near suspects, and a host of each large island, that this one has never been measured with.
// A quick survey may have missed the few partners that it is fast with, behind the same bad uplink.
func (s *suspectHost) unmetPartners() []int {
	partners := graph.Nearest(s.host, s.groupOf, mostHostRetests, func(other int) bool {
		return s.records[s.direction][other].isSuspect()
	})
	for _, island := range s.speed.Islands[:min(len(s.speed.Islands), comparedIslands)] {
		partners = append(partners, island.Hosts[0])
	}
	return slices.DeleteFunc(partners, func(other int) bool {
		e := s.edgeTo(other)
		return s.matrix.Score(e) > 0 || !s.survey.Testable(e)
	})
}

// untriedBest returns the partner that it did best with, if its retests with others were far slower than that.
// Those may have crossed a slow uplink, while its pairs within its own switch were only disturbed.
func (s *suspectHost) untriedBest() []int {
	record := s.records[s.direction][s.host]
	isNearlyAsGood := func(partner int) bool {
		return float64(s.matrix.Score(s.edgeTo(partner))) >= s.slowShare*float64(record.best)
	}
	best := s.edgeTo(record.bestWith)
	isTried := s.matrix.At(best).Alone > 0 || slices.ContainsFunc(s.retested, isNearlyAsGood)
	if len(s.untried) > 0 || isTried || !s.survey.Testable(best) {
		return nil
	}
	return []int{record.bestWith}
}

// decide asks for the retests that are still wanted, and blames the host if there are none.
func (s *suspectHost) decide() {
	pending := slices.Concat(s.untried, s.unmetPartners(), s.untriedBest())
	switch {
	case len(pending) > 0:
		for _, partner := range pending {
			s.speed.HostRetests = s.withRetest(s.speed.HostRetests, s.edgeTo(partner))
		}
	case s.confirmedBy < confirmations:
		s.speed.Starved = append(s.speed.Starved, s.edgeTo(s.retested[0]))
	default:
		record := s.records[s.direction][s.host]
		s.speed.Hosts = append(s.speed.Hosts, SlowHost{
			Host:      s.host,
			Direction: s.direction,
			Score:     float64(record.best),
			Partners:  record.partners,
		})
	}
}
