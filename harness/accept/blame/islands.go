package blame

import (
	"slices"

	"commbench/harness/accept/graph"
)

// judgeIslands looks for groups of hosts that have no good pair between them.
// It believes in them only once a few of those pairs have been measured alone.
func (j *speedJudge) judgeIslands() {
	j.speed.Pieces = j.findPieces()
	islands := slices.DeleteFunc(slices.Clone(j.speed.Pieces), func(piece graph.Group) bool {
		return len(piece.Hosts) < confirmations
	})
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

func (j *speedJudge) findPieces() []graph.Group {
	connected := graph.NewComponents(len(j.survey.Hosts))
	for e, cell := range j.matrix.Measured() {
		if e.Src < e.Dst && cell.Score >= j.typicalDemand && !connected.Joined(e.Src, e.Dst) && j.isGood(e.Reverse()) {
			connected.Join(e.Src, e.Dst)
		}
	}
	return connected.Groups(1)
}

// islandRetests lists the edges between islands that have not yet been measured alone. Each island gets a few with the
// largest one, and one with each of the next largest, in case it is a part of that one.
func (j *speedJudge) islandRetests(islands []graph.Group) []graph.Edge {
	if !hasMainIsland(islands) {
		islands = islands[:min(len(islands), mostRetestedTiers)]
	}
	var retests []graph.Edge
	for i, island := range islands {
		for other, larger := range islands[:min(i, comparedIslands)] {
			hosts := island.Hosts[:1]
			if other == 0 {
				hosts = island.Hosts[:confirmations]
			}
			for k, host := range hosts {
				retests = j.withFirstRetests(retests, host, larger.Hosts[(i-1+k)%len(larger.Hosts)])
			}
		}
	}
	return retests
}

// withFirstRetests adds those directions between two hosts that have not been measured alone.
func (j *speedJudge) withFirstRetests(retests []graph.Edge, host, partner int) []graph.Edge {
	for _, direction := range j.directions() {
		if e := direction.Edge(host, partner); j.matrix.At(e).Alone == 0 {
			retests = j.withRetest(retests, e)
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
