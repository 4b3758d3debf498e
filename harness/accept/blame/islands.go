package blame

import "commbench/harness/accept/graph"

// judgeIslands looks for groups of hosts that have no good pair between them.
// It believes in them only once a few of those pairs have been measured alone.
func (j *speedJudge) judgeIslands() {
	islands := j.findIslands()
	if len(islands) < 2 {
		return
	}
	j.speed.HostRetests = j.islandRetests(islands)
	if len(j.speed.HostRetests) > 0 {
		return
	}
	j.speed.Islands = islands
	j.speed.HasMainIsland = hasMainIsland(islands)
	j.setDemands(islands)
	if !j.speed.HasMainIsland {
		j.relaxForUngrouped()
	}
}

func (j *speedJudge) findIslands() []graph.Group {
	connected := graph.NewComponents(len(j.survey.Hosts))
	for e := range j.matrix.Measured() {
		if e.Src < e.Dst && j.isGood(e) && j.isGood(e.Reverse()) {
			connected.Join(e.Src, e.Dst)
		}
	}
	return connected.Groups(confirmations)
}

// islandRetests lists a few edges between each island and the largest one that have not yet been measured alone.
func (j *speedJudge) islandRetests(islands []graph.Group) []graph.Edge {
	var retests []graph.Edge
	largest := islands[0].Hosts
	for i, island := range islands[1:] {
		for k, host := range island.Hosts[:confirmations] {
			partner := largest[(i+k)%len(largest)]
			for _, direction := range j.directions() {
				e := direction.edge(host, partner)
				if j.matrix.At(e).Alone == 0 {
					retests = j.withRetest(retests, e)
				}
			}
		}
	}
	return retests
}

func hasMainIsland(islands []graph.Group) bool {
	all := 0
	for _, island := range islands {
		all += len(island.Hosts)
	}
	largest, second := len(islands[0].Hosts), len(islands[1].Hosts)
	return 2*largest > all && largest-second >= islandLead
}
