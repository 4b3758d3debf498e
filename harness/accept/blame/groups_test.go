package blame

import (
	"testing"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/surveytest"
	"commbench/results"
)

func TestLatenciesShowSwitches(t *testing.T) {
	threeEach := []graph.Group{{Hosts: []int{0, 1, 2}}, {Hosts: []int{3, 4, 5}}}
	for hostsPerSwitch, want := range map[int][]graph.Group{2: nil, 3: threeEach, 6: nil} {
		run := surveytest.New(6)
		run.Survey(everywhere(100), func(e graph.Edge) float64 {
			if e.Src/hostsPerSwitch == e.Dst/hostsPerSwitch {
				return 1
			}
			return 1.5
		})
		equal(t, "groups", diagnose(run).Groups, want)
	}
}

func TestATopologyMayLeaveOutTheDomain(t *testing.T) {
	s := &survey.Survey{Switches: []results.Group{
		{Name: "left", Hosts: []string{"a", "absent"}},
		{Name: "right", Hosts: []string{"b.example"}},
	}}
	s.Add("A.example", "b.example")
	want := []graph.Group{{Name: "left", Hosts: []int{0}}, {Name: "right", Hosts: []int{1}}}
	equal(t, "groups", TopologyGroups(s), want)
}

func TestAnUplinkIsSlowOnlyInAllAndForEachStream(t *testing.T) {
	groups := []graph.Group{{Hosts: []int{0}}, {Hosts: []int{1}}, {Hosts: []int{2}}}
	for streams, wantSlow := range map[int32]bool{4: true, 2: false} {
		run := surveytest.New(3)
		load := func(e graph.Edge, mbPerS float64, streams int32) {
			perStream := everywhere(mbPerS / float64(streams))
			run.Stream(results.PurposeUplink, perStream, e).Streams = []int32{streams}
		}
		load(edge(0, 1), 400, 4)
		load(edge(1, 0), 400, 4)
		load(edge(2, 0), 200, streams)
		uplinks := JudgeUplinks(survey.Read(run.Run), &Diagnosis{Groups: groups}, 0)
		equal(t, "the first uplink is slow", uplinks[0].Loads[Sending].Slow, false)
		equal(t, "the third uplink is slow", uplinks[2].Loads[Sending].Slow, wantSlow)
		equal(t, "an unmeasured direction is slow", uplinks[2].Loads[Receiving].Slow, false)
	}
}

func TestStreamsThatSlowEachOtherShowABottleneck(t *testing.T) {
	run := surveytest.New(6)
	alone := func(e graph.Edge) { run.Stream(results.PurposeRetest, everywhere(100), e) }
	for _, partners := range [][2]int{{2, 3}, {4, 5}, {3, 4}} {
		crossing := []graph.Edge{edge(0, partners[0]), edge(1, partners[1])}
		run.Stream(results.PurposeSurvey, everywhere(50), crossing...)
		alone(crossing[0])
		alone(crossing[1])
	}
	run.Stream(results.PurposeSurvey, everywhere(100), edge(0, 1), edge(2, 3), edge(4, 5))
	find := func(run surveytest.Run) *Bottleneck { return FindBottleneck(survey.Read(run.Run), new(diagnose(run))) }
	want := &Bottleneck{Hosts: []int{0, 1}, MBPerS: 100, IsPlain: true}
	equal(t, "bottleneck", find(run), want)
	equal(t, "bottleneck", find(surveyed(6, everywhere(100))), nil)
}
